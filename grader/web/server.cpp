#include "web/server.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>

#include "base/errors.h"
#include "base/installation.h"
#include "web/pages.h"

namespace pmpp::web {
namespace {

constexpr int PORTS_TO_TRY = 20;

/// No script runs but the page's own, whatever a lesson or a picture holds, and nothing is fetched from elsewhere.
constexpr const char* POLICY =
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

std::unique_ptr<Listener> make_listener(const Handler& handler) {
  void* module = dlopen((library_folder() / "libpmpp_listener.so").c_str(), RTLD_NOW);
  if (module == nullptr) throw SetupError(fmt::format("serve needs the library cpp-httplib: {}", dlerror()));
  const auto make = reinterpret_cast<decltype(&pmpp_make_listener)>(dlsym(module, "pmpp_make_listener"));
  return std::unique_ptr<Listener>(make(handler, MAX_SOURCE_BYTES));
}

}  // namespace

Server::Server(Desk desk, std::optional<int> port) : desk_(std::move(desk)) {
  const int first = port.value_or(USUAL_PORT);
  for (int next = first; port_ == 0 && next < first + (port ? 1 : PORTS_TO_TRY); ++next) {
    listener_ = make_listener([this](const Request& request) { return respond(request); });
    port_ = listener_->listen(next);
  }
  if (port_ == 0) throw SetupError(fmt::format("cannot listen on port {}. Choose another with --port.", first));
}

void Server::open_in_browser() const {
  const fs::path chosen = environment("BROWSER");
  const fs::path opener = chosen.is_absolute() ? chosen : find_program(chosen.empty() ? "xdg-open" : chosen);
  const fs::path setsid = find_program("setsid");
  if (opener.empty() || setsid.empty()) return;
  const Descriptor nowhere(::open("/dev/null", O_RDWR | O_CLOEXEC));
  // In a session of its own, a browser that this starts outlives Ctrl-C.
  Process started({.arguments = {setsid, "--fork", opener, origin() + gate_.entrance()},
                   .descriptors = {{0, nowhere.get()}, {1, nowhere.get()}, {2, nowhere.get()}},
                   .interactive = true});
  started.wait_for(Seconds(5));
}

Response Server::route(const Request& request) {
  if (std::optional<Response> refusal = gate_.stop(request)) return std::move(*refusal);
  const std::string path = request.path.substr(gate_.prefix().size());
  if (path.starts_with("api/")) return desk_.answer(path.substr(path.find('/') + 1), request);
  if (path.starts_with("book/")) return book_file(path.substr(path.find('/') + 1), desk_.workspace(), desk_.catalog());
  return page_file(path.empty() ? "index.html" : path);
}

Response Server::respond(const Request& request) {
  Response response;
  try {
    response = route(request);
  } catch (const std::exception& problem) {
    response = {.status = 422, .body = problem.what()};
  } catch (const Interrupted&) {
    response = {.status = 503, .body = "pmpp serve has been stopped"};
  }
  response.headers.insert({{"Content-Security-Policy", POLICY},
                           {"Referrer-Policy", "same-origin"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"Cross-Origin-Resource-Policy", "same-origin"},
                           {"Cache-Control", "no-store"}});
  return response;
}

}  // namespace pmpp::web
