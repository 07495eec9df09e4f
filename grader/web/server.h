/// @file
/// The workspace in a browser, for one person.
#pragma once

#include <memory>

#include "web/desk.h"
#include "web/gate.h"

namespace pmpp::web {

inline constexpr int USUAL_PORT = 8765;

/// It answers for as long as it lasts.
class Server {
 public:
  /// With no port it takes the usual one, or one of the next. Throws SetupError if it cannot listen.
  Server(Desk desk, std::optional<int> port);

  std::string address() const { return origin() + gate_.prefix(); }
  /// It does nothing if there is no program for that.
  void open_in_browser() const;

 private:
  std::string origin() const { return "http://localhost:" + std::to_string(port_); }
  Response route(const Request& request);
  Response respond(const Request& request);

  Desk desk_;
  Gate gate_;
  int port_ = 0;
  std::unique_ptr<Listener> listener_;
};

}  // namespace pmpp::web
