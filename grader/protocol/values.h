/// @file
/// The values that calls to a device carry and give.
#pragma once

#include <driver_types.h>

#include <variant>

#include "protocol/process.h"

namespace pmpp {

enum class ModuleId : u64 {};
/// The address of its stub on the host.
enum class KernelId : u64 {};
/// The default stream is the legacy one of the caller's device.
enum class StreamId : u64 { Default };
enum class EventId : u64 {};
enum class Memory : u64 { Device, Managed, Pinned, Registered, Unknown };
/// Any byte is a valid one, which is not so of a `bool`.
using Flag = u8;

inline constexpr u64 MAX_ARGUMENT_BYTES = 32764;
inline constexpr u32 MAX_DEVICES = 8;

struct Dim3 {
  u32 x = 1;
  u32 y = 1;
  u32 z = 1;

  bool operator==(const Dim3&) const = default;
  u64 count() const { return u64{x} * y * z; }
  Dim3 place(u64 i) const {
    return {static_cast<u32>(i % x), static_cast<u32>(i / x % y), static_cast<u32>(i / x / y)};
  }
};

struct Span {
  Address address = 0;
  u64 bytes = 0;

  bool holds(Address at) const { return at - address < bytes; }
};

/// Rows of equal width, each `pitch` bytes after the last. A plain copy is one row.
struct Rows {
  Address address = 0;
  u64 pitch = 0;
  u64 width = 0;
  u64 height = 1;

  u64 bytes() const { return width * height; }
  /// From the first byte to the last, gaps included.
  u64 extent() const { return (height - 1) * pitch + width; }
};

/// Where work goes, and whether its call is one whose name ends in `Async`.
struct Queue {
  StreamId stream{};
  Flag asynchronous = false;
};

using Nothing = std::monostate;

struct Allocation {
  Address address = 0;
  u64 bytes = 0;
  Memory memory = Memory::Device;  ///< registered memory is described as pinned
  s32 device = 0;
};

struct MemoryLeft {
  u64 free = 0;
  u64 total = 0;
};

struct KernelAttributes {
  u64 static_shared = 0;
  u64 local_bytes = 0;
  u64 most_threads = 0;
  u64 registers = 0;
  u64 most_dynamic_shared = 0;
  u64 capability = 0;  ///< that it was built for: 80 for 8.0
};

struct TensorMap {
  std::array<u64, 16> words{};
};

/// What the host may do with a page of mapped memory before it faults.
enum class Protection : u64 { Open, ReadOnly, Closed };

/// The texels that a texture or a surface stands for, and how they are read.
struct Texture {
  Address address = 0;
  u64 pitch = 0;
  std::array<u32, 3> extent{1, 1, 1};  ///< the third counts the layers of a layered one
  u8 channels = 1;
  u8 channel_bytes = 4;
  u8 kind = cudaChannelFormatKindFloat;
  std::array<u8, 3> address_modes{};  ///< each a cudaTextureAddressMode
  Flag filters = false;
  Flag normalised = false;   ///< its coordinates go from 0 to 1
  Flag as_fraction = false;  ///< whole numbers are read as fractions of their largest
  std::array<u32, 4> border{};

  u32 texel_bytes() const { return u32{channels} * channel_bytes; }
};

using CallResult = std::variant<Nothing, s64, ModuleId, StreamId, EventId, Protection, Allocation, MemoryLeft,
                                KernelAttributes, TensorMap>;

namespace call {

template <class T = Nothing>
struct Gives {
  using Result = T;
};

}  // namespace call
}  // namespace pmpp
