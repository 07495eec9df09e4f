/// @file
/// The judging side's end of the socket to the user's process.
#pragma once

#include <cstddef>

namespace pmpp {

/// Both calls move all the bytes or throw.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual void send(const void* bytes, std::size_t size) = 0;
  virtual void receive(void* bytes, std::size_t size) = 0;
};

}  // namespace pmpp
