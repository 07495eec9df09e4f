/// @file
/// What passes between the process that runs the user's code and the process that judges it.
/// The judging side trusts none of it.
#pragma once

#include <array>
#include <cstdint>

namespace pmpp {

/// The descriptors that the user's process is started with: a socket, and a file that holds a CrashNote at its start
/// and then managed and pinned memory, each byte at its address less DEVICE_ADDRESSES_BEGIN.
inline constexpr int CHANNEL_DESCRIPTOR = 100;
inline constexpr int SHARED_DESCRIPTOR = 101;
/// For a sandbox, a pipe that nothing is written to. It closes when the judge ends, even by SIGKILL.
inline constexpr int LIFELINE_DESCRIPTOR = 102;

/// Nothing of the host's is mapped here, so the host faults on a device pointer as it does with a real GPU.
inline constexpr std::uint64_t DEVICE_ADDRESSES_BEGIN = 0x2000'0000'0000;
inline constexpr std::uint64_t DEVICE_ADDRESSES_END = 0x4000'0000'0000;

constexpr bool is_device_address(std::uint64_t address) {
  return address >= DEVICE_ADDRESSES_BEGIN && address < DEVICE_ADDRESSES_END;
}

inline constexpr std::uint64_t MAX_ARGUMENT_BYTES = 32764;

/// The innermost frames of a host thread that are in the user's binary, as offsets into it. Zeros end the list.
struct CallSite {
  std::array<std::uint32_t, 16> frames{};
};

/// What the user's process leaves behind when it dies.
struct CrashNote {
  std::int32_t signal = 0;  ///< 0 if it called `exit`
  std::uint64_t address = 0;
  CallSite site;
};

/// Each comment gives the request's words and payload, and after the arrow the reply's.
enum class Call : std::uint32_t {
  LoadModule,        ///< PTX -> module
  RegisterKernel,    ///< module, host address; name
  RegisterVariable,  ///< module, host address; name -> address, size
  FindVariable,      ///< host address -> address, size
  Allocate,          ///< bytes, Memory -> address, whether the host must guard it
  Free,              ///< address, Memory, stream or NO_STREAM
  Adopt,             ///< address: pinned memory that is now the host's to keep
  DescribePointer,   ///< address -> Memory, or all ones
  MemoryLeft,        ///< -> free, total
  Copy,          ///< to, its pitch, from, its pitch, width, height, kind, stream, asynchronous; rows follow the reply
  Set,           ///< to, pitch, value, width, height, stream, asynchronous
  KernelLayout,  ///< kernel -> offset and size of each parameter
  Launch,        ///< kernel, grid (3), block (3), shared bytes, stream, cooperative; arguments
  KernelAttributes,  ///< kernel -> static shared, local, most threads, registers, most dynamic shared
  SetSharedLimit,    ///< kernel, bytes
  Occupancy,         ///< kernel, threads, shared bytes -> blocks
  DeviceAttribute,   ///< attribute, device -> value
  SetHeapSize,       ///< bytes
  CreateStream,      ///< flags -> stream
  DestroyStream,     ///< stream
  WaitForStream,     ///< stream
  CreateEvent,       ///< flags -> event
  DestroyEvent,      ///< event
  RecordEvent,       ///< event, stream
  StreamWaitsEvent,  ///< stream, event
  WaitForEvent,      ///< event
  ElapsedTime,       ///< event, event -> nanoseconds
  WaitForDevice,
  ResetDevice,
  HostTouched,  ///< address: the host faulted on a guarded page
  Unsupported,  ///< what it is
  Exiting,
  Done,  ///< the runner has carried out a command: error; its message. There is no reply.
};

enum class Memory : std::uint8_t { Device, Managed, Pinned };
inline constexpr std::uint64_t NO_STREAM = ~std::uint64_t{0};

struct Request {
  Call call = Call::Done;
  std::array<char, 44> name{};  ///< of the runtime function, for messages
  std::array<std::uint64_t, 10> words{};
  std::uint64_t payload_bytes = 0;
  CallSite site;
};

/// Asks the host to make a mapping fault when touched, or to stop that.
struct Guard {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  std::uint64_t on = 0;
};

/// Followed by its payload, what kernels printed, and its guards.
struct Reply {
  std::int64_t error = 0;
  std::array<std::uint64_t, 5> words{};
  std::uint64_t payload_bytes = 0;
  std::uint64_t printed_bytes = 0;
  std::uint64_t guards = 0;
};

}  // namespace pmpp
