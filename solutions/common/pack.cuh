/// @file
/// Wide loads and stores, and loops that keep many of them in flight.
///
/// A load takes roughly 600 ns, and an H100's memory delivers 3 kB in each nanosecond. So about 2 MB must be on the way
/// at all times, or 8 bytes for every thread that the GPU can hold. A thread that waits for one float at a time falls
/// short.
#pragma once

#include <cuda_runtime.h>

#include <cstring>
#include <type_traits>

#include "launch_sizes.cuh"

constexpr int PACK_BYTES = 16;  // the most that one instruction loads for one thread

template <class T>
constexpr int FULL_PACK = PACK_BYTES / sizeof(T);

/// N neighbouring elements that travel together. In memory, they must start at a multiple of their combined size.
template <class T, int N = FULL_PACK<T>>
struct alignas(N * sizeof(T)) Pack {
  static constexpr int SIZE = N;
  T items[N];
  __device__ T& operator[](int i) { return items[i]; }
  __device__ const T& operator[](int i) const { return items[i]; }
};

/// The built-in type of a given size, which is what load and store instructions take.
template <int BYTES>
using Word =
    std::conditional_t<BYTES == 16, uint4,
                       std::conditional_t<BYTES == 8, uint2, std::conditional_t<BYTES == 4, unsigned, unsigned short>>>;

template <class To, class From>
__device__ To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// Bytes are best kept in whole words until they are used. The compiler would give each a register of its own.
__device__ inline unsigned byte_of(const Pack<unsigned>& words, int i) { return words[i / 4] >> i % 4 * 8 & 0xff; }

/// Loads N elements that other threads will want too, from an array that no thread of this kernel writes.
template <int N, class T>
__device__ Pack<T, N> load_cached(const T* from) {
  return same_bits<Pack<T, N>>(__ldg(reinterpret_cast<const Word<N * sizeof(T)>*>(from)));
}

/// Loads N elements that no neighbour wants, so they go round the L1 cache, which is what `.cg` asks for. `volatile`
/// stops the compiler from moving the load down to its first use.
template <int N, class T>
__device__ Pack<T, N> load_pack(const T* from) {
  Word<N * sizeof(T)> w;
  if constexpr (sizeof w == 16) {
    asm volatile("ld.global.cg.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w.x), "=r"(w.y), "=r"(w.z), "=r"(w.w)
                 : "l"(from));
  } else if constexpr (sizeof w == 8) {
    asm volatile("ld.global.cg.v2.u32 {%0, %1}, [%2];" : "=r"(w.x), "=r"(w.y) : "l"(from));
  } else if constexpr (sizeof w == 4) {
    asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(w) : "l"(from));
  } else {
    asm volatile("ld.global.cg.u16 %0, [%1];" : "=h"(w) : "l"(from));
  }
  return same_bits<Pack<T, N>>(w);
}

/// The same for a kernel that writes next to nothing. `.cs` marks the lines as the first to leave the L2 cache, which
/// gains a little there, and costs 2 % in a kernel that writes as much as it reads.
template <int N, class T>
__device__ Pack<T, N> load_streaming(const T* from) {
  return same_bits<Pack<T, N>>(__ldcs(reinterpret_cast<const Word<N * sizeof(T)>*>(from)));
}

/// Stores N elements with one instruction.
template <class T, int N>
__device__ void store_pack(T* to, const Pack<T, N>& pack) {
  const auto w = same_bits<Word<sizeof pack>>(pack);
  if constexpr (sizeof w == 16) {
    asm("st.global.cg.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(w.x), "r"(w.y), "r"(w.z), "r"(w.w) : "memory");
  } else if constexpr (sizeof w == 8) {
    asm("st.global.cg.v2.u32 [%0], {%1, %2};" ::"l"(to), "r"(w.x), "r"(w.y) : "memory");
  } else if constexpr (sizeof w == 4) {  // NOLINT(bugprone-branch-clone): it does not read the assembly
    asm("st.global.cg.u32 [%0], %1;" ::"l"(to), "r"(w) : "memory");
  } else {
    asm("st.global.cg.u16 [%0], %1;" ::"l"(to), "h"(w) : "memory");
  }
}

/// Calls `use(load(i), i)` for i from `first` up to `end` in steps of `stride`, with BATCH loads in flight at a time.
template <int BATCH, class Load, class Use>
__device__ void in_batches(int first, int end, int stride, Load load, Use use) {
#pragma unroll 1
  for (int i = first; i < end; i += BATCH * stride) {
    using Loaded = decltype(load(i));
    Loaded loaded[BATCH];
#pragma unroll
    for (int k = 0; k < BATCH; ++k) loaded[k] = i + k * stride < end ? load(i + k * stride) : Loaded{};
#pragma unroll
    for (int k = 0; k < BATCH; ++k) {
      if (i + k * stride < end) use(loaded[k], i + k * stride);
    }
  }
}

/// Rows of `length` elements all start on a pack only if the pack's width divides `length`. Calls `launch` with WIDE if
/// it does and with 1 if not, as an integral_constant, so that it can choose a kernel's template argument.
template <int WIDE, class Launch>
void with_pack_width(int length, Launch launch) {
  if (length % WIDE == 0) {
    launch(std::integral_constant<int, WIDE>{});
  } else {
    launch(std::integral_constant<int, 1>{});
  }
}
