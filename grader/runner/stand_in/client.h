/// @file
/// The stand-in for the CUDA runtime, which the user's code links with. It forwards each call to a Driver in another
/// process, and keeps nothing that a verdict or a time depends on.
#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <functional>

#include "protocol/wire.h"

namespace pmpp::stand_in {

struct Details {
  const CallSite* site = nullptr;  ///< where the call was made, if not here
  /// Hears a successful call's result, before any guard that came with it is set.
  std::function<void(const CallResult&)> then{};
};

/// Makes one call on behalf of the runtime function `name`. A failure becomes the thread's last error. Work may be
/// captured into a graph instead, or wait behind a host function.
Answer ask(std::string_view name, const Call& call, const Details& details = {});
/// The same, but it always goes to the device at once.
Answer send(std::string_view name, const Call& call, const Details& details = {});

/// The same, and `use` is given the result if the call succeeds.
template <class Which, class Use>
cudaError_t ask_for(std::string_view name, const Which& call, const Use& use) {
  return ask(name, call, {.then = [&](const CallResult& result) { use(std::get<typename Which::Result>(result)); }})
      .error;
}

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
StreamId id_of(cudaStream_t stream);
/// Whether a stream takes turns with the default one.
bool is_blocking(StreamId stream);
inline Queue on(cudaStream_t stream) { return {id_of(stream), true}; }
inline EventId id_of(cudaEvent_t event) { return EventId{address_of(event)}; }

template <class Pointer = void*, class Number>
Pointer pointer_to(Number number) {
  return reinterpret_cast<Pointer>(static_cast<Address>(number));
}

/// Makes an error the thread's last, and returns it.
cudaError_t fail(cudaError_t error);
cudaError_t& last_error();
/// Fails a call for a mistake that the device cannot see, and has it reported. A second line is advice.
cudaError_t refuse(std::string_view name, cudaError_t error, std::string_view why);

/// Stores a call's result, unless it was given nowhere to store it.
template <class T>
cudaError_t give(T* result, const std::type_identity_t<T>& value) {
  if (result == nullptr) return fail(cudaErrorInvalidValue);
  *result = value;
  return cudaSuccess;
}

/// The calling thread's.
u32& current_device();
/// Whether the host has made no call for longer than most work takes.
bool has_rested();
Allocation describe_pointer(std::string_view name, const void* pointer);

/// Tells the device of something that the stand-in lacks, which ends the program.
[[noreturn]] void unsupported(std::string_view what);

/// Maps the pages that hold these managed or pinned bytes into this process.
void map_shared(const Span& span);
/// The same for bytes of the host's own, whose pages keep what they hold.
void share_own(const Span& span);

}  // namespace pmpp::stand_in
