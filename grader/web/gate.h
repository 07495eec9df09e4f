/// @file
/// Keeps out everyone but the one person who has the address: other users of the machine, and other sites in the
/// browser.
#pragma once

#include <atomic>
#include <optional>

#include "web/http.h"

namespace pmpp::web {

class Gate {
 public:
  /// Every path starts with this. A cookie would go to every other server on this machine too.
  std::string prefix() const { return "/" + token_ + "/"; }
  /// A path that leads to the prefix once. Others can read a browser's command line, so only this goes there.
  std::string entrance() const { return "/enter/" + ticket_; }

  /// The answer to a request that may not go on, or nothing.
  std::optional<Response> stop(const Request& request);

 private:
  static std::string secret();

  std::string token_ = secret();
  std::string ticket_ = secret();
  std::atomic<bool> is_ticket_used_ = false;
};

}  // namespace pmpp::web
