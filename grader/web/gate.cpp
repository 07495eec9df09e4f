#include "web/gate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>

#include "base/errors.h"

namespace pmpp::web {
namespace {

/// A forwarded port may have any number. Any other name may be one that a foreign site has pointed here.
bool is_this_machine(const std::string& host) {
  const std::string name = host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':'));
  return name == "localhost" || name == "127.0.0.1" || name == "[::1]";
}

/// It takes as long wherever they differ.
bool starts_with_secret(const std::string& path, const std::string& secret) {
  int difference = path.size() < secret.size() ? 1 : 0;
  for (std::size_t i = 0; i < std::min(path.size(), secret.size()); ++i) difference |= path[i] ^ secret[i];
  return difference == 0;
}

}  // namespace

std::string Gate::secret() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw_system_error("make a token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::optional<Response> Gate::stop(const Request& request) {
  if (!is_this_machine(request.host)) return Response{.status = 403, .body = "This page answers only as localhost.\n"};
  // A browser names the origin of whatever could change something.
  if ((request.method == "POST" || !request.origin.empty()) && request.origin != "http://" + request.host)
    return Response{.status = 403, .body = "This request comes from another site.\n"};
  if (starts_with_secret(request.path, prefix())) return std::nullopt;
  const bool lacks_its_slash = starts_with_secret(request.path + "/", prefix());
  if (lacks_its_slash || (starts_with_secret(request.path, entrance()) && !is_ticket_used_.exchange(true)))
    return Response{.status = 303, .headers = {{"Location", prefix()}}};
  return Response{.status = 403, .body = "Open the whole address that pmpp serve printed. It changes at each start.\n"};
}

}  // namespace pmpp::web
