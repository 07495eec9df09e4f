/// @file
/// An emulated device in this process, for tests that write their own PTX.
#pragma once

#include "emulator/runtime/device.h"

namespace pmpp::test {

class LocalDevice : Channel {
 public:
  explicit LocalDevice(const std::string& ptx);

  /// Memory that holds zeros.
  emulator::Region& allocate(std::uint64_t bytes);
  /// Runs the kernel called `test`, whose parameters are all 64 bits wide.
  void launch(std::uint64_t blocks, std::uint64_t threads, const std::vector<std::uint64_t>& arguments);

  emulator::Device& device() { return device_; }
  std::vector<Finding> findings() { return device_.log().findings(); }

 private:
  void ask(Request request, std::string_view payload);
  void send(const void*, std::size_t) override {}
  void receive(void* bytes, std::size_t size) override;

  emulator::Device device_{{}};
  std::string_view payload_;
};

/// A module whose kernel `test` runs this body. %rd0 holds its one parameter, %r0 the thread's index in its block and
/// %r1 the block's. It has more of those, predicates %p0 on, and 1 KiB of shared memory called `tile`.
std::string kernel_around(const std::string& body);

/// Loads any text as PTX and runs its kernel for a short while. Whatever the text, this must return.
std::vector<Finding> try_ptx(const std::string& text);

}  // namespace pmpp::test
