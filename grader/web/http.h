/// @file
/// Requests and responses as plain values, and the module that puts them on a socket.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace pmpp::web {

struct Request {
  std::string method;
  std::string path;  ///< decoded
  std::map<std::string, std::string> query{};
  std::string host{};
  std::string origin{};
  std::string body{};

  /// "" if it is not given.
  std::string parameter(const std::string& name) const { return query.contains(name) ? query.at(name) : ""; }
};

struct Response {
  int status = 200;
  std::string type = "text/plain; charset=utf-8";
  std::string body{};
  std::map<std::string, std::string> headers{};
};

/// It is called from several threads, and must not throw.
using Handler = std::function<Response(const Request&)>;

/// Listens on the loopback address alone. Destroying it waits for the requests that are being answered.
class Listener {
 public:
  virtual ~Listener() = default;
  /// Starts to answer, on any free port if this is 0. Gives the port, or 0 if it cannot be had.
  virtual int listen(int port) = 0;
};

}  // namespace pmpp::web

/// What the module exports. A longer body than `most_bytes` is refused.
extern "C" pmpp::web::Listener* pmpp_make_listener(const pmpp::web::Handler& handler, std::size_t most_bytes);
