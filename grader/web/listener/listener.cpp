#include <httplib.h>

#include "web/http.h"

namespace pmpp::web {
namespace {

constexpr const char* LOOPBACK = "127.0.0.1";

Request request_of(const httplib::Request& given) {
  return {.method = given.method,
          .path = given.path,
          .query = {given.params.begin(), given.params.end()},
          .host = given.get_header_value("Host"),
          .origin = given.get_header_value("Origin"),
          .body = given.body};
}

void fill(httplib::Response& out, Response response) {
  out.status = response.status;
  for (const auto& [name, value] : response.headers) out.set_header(name, value);
  if (response.body.empty()) return out.set_content("", response.type);
  // What is provided with its length is sent as it is. Compressing it would only cost time.
  const auto body = std::make_shared<std::string>(std::move(response.body));
  out.set_content_provider(
      body->size(), response.type, [body](std::size_t at, std::size_t bytes, httplib::DataSink& sink) {
        return at < body->size() && sink.write(body->data() + at, std::min(bytes, body->size() - at));
      });
}

class HttplibListener : public Listener {
 public:
  HttplibListener(const Handler& handler, std::size_t most_bytes) {
    const auto answer = [handler](const httplib::Request& in, httplib::Response& out) {
      fill(out, handler(request_of(in)));
    };
    server_.Get(".*", answer).Post(".*", answer);
    server_.set_payload_max_length(most_bytes);
    server_.set_keep_alive_timeout(1);
    server_.set_tcp_nodelay(true);
    // The library's own choice would let a second server share the port.
    server_.set_socket_options([](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
  }

  ~HttplibListener() override {
    server_.stop();
    if (thread_.joinable()) thread_.join();
  }

  int listen(int port) override {
    port = port == 0 ? server_.bind_to_any_port(LOOPBACK) : server_.bind_to_port(LOOPBACK, port) ? port : 0;
    if (port <= 0) return 0;
    thread_ = std::thread([this] { server_.listen_after_bind(); });
    // Until then it could not be stopped.
    while (!server_.is_running()) std::this_thread::yield();
    return port;
  }

 private:
  httplib::Server server_;
  std::thread thread_;
};

}  // namespace
}  // namespace pmpp::web

pmpp::web::Listener* pmpp_make_listener(const pmpp::web::Handler& handler, std::size_t most_bytes) {
  return new pmpp::web::HttplibListener(handler, most_bytes);
}
