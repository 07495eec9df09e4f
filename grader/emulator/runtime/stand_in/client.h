/// @file
/// The stand-in for the CUDA runtime, which the user's code links with. It forwards each call to the emulated device
/// in another process, and keeps nothing that a verdict depends on.
#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <functional>
#include <initializer_list>
#include <string>

#include "emulator/runtime/protocol.h"

namespace pmpp::stand_in {

/// An argument of a request: any number, pointer or handle.
struct Word {
  std::uint64_t value;
  template <class T>
  Word(T* pointer) : value(reinterpret_cast<std::uintptr_t>(pointer)) {}
  template <class T>
  Word(T number) : value(static_cast<std::uint64_t>(number)) {}
};

struct Answer {
  cudaError_t error = cudaSuccess;
  std::array<std::uint64_t, 5> words{};
  std::string payload{};

  /// Stores the first word as the call's result, if it succeeded.
  template <class T>
  cudaError_t into(T* result) const {
    if (error != cudaSuccess) return error;
    if constexpr (std::is_pointer_v<T>) {
      *result = reinterpret_cast<T>(words[0]);
    } else {
      *result = static_cast<T>(words[0]);
    }
    return error;
  }
};

struct Details {
  std::string_view payload{};
  const CallSite* site = nullptr;  ///< where the call was made, if not here
  std::function<void()> then{};    ///< moves bulk data after a successful reply
};

/// Makes one call on behalf of the runtime function `name`. A failure becomes the thread's last error.
Answer ask(std::string_view name, Call call, std::initializer_list<Word> words = {}, const Details& details = {});

/// Makes an error the thread's last, and returns it.
cudaError_t fail(cudaError_t error);
cudaError_t& last_error();

/// Tells the device of something that cannot be emulated, which ends the program.
[[noreturn]] void unsupported(std::string_view what);

/// Maps the device's managed or pinned bytes at `address` into this process, at `at`.
void map_shared(std::uint64_t address, std::size_t bytes, void* at);

}  // namespace pmpp::stand_in
