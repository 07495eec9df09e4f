// Shuffles, votes, matches, reductions and atomics.
#include "forms.h"

__device__ u64* shared_cell() {
  __shared__ u64 cells[32];
  return cells + threadIdx.x;
}

// clang-format off
#define SHUFFLE(mode) \
  PTX("shfl.sync." mode ".b32", "shfl.sync." mode ".b32 %0, %1, %2, %3, -1;", b32, b32, count, b32, none) \
  PTX("shfl.sync." mode ".b32, the predicate", \
      "{ .reg .pred p; shfl.sync." mode ".b32 %0|p, %1, %2, %3, -1; selp.u32 %0, 1, 0, p; }", b32, b32, count, b32, none)
#define IN_SEGMENTS(function) ROW(#function, 0, 0, b64, b64, count, mask, none, r = function(~0U, a, b % 32, 1 << c % 6))
// Only the lanes of the mask `b` take part.
#define AMONG(name, A, ...) ROW(name, 0, 0, b32, A, mask, none, none, if (b >> threadIdx.x & 1) { __VA_ARGS__; })
#define CALL(A, expression) AMONG(#expression, A, r = expression)
#define REDUX(name) AMONG(name, b32, asm volatile(name " %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)))
// Gives what is left in memory, or 77 if the old value is not what comes back.
#define UPDATE(name, text, T, pointer, address) \
  ROW(name, 0, 0, T, T, T, T, none, \
      auto* cell = reinterpret_cast<volatile decltype(r)*>(pointer); \
      *cell = a; \
      r = a; \
      asm volatile(name text : "+" TYPE_##T(REG)(r) : "l"(address(pointer)), TYPE_##T(REG)(b), TYPE_##T(REG)(c) : "memory"); \
      r = reinterpret<u64>(r) == reinterpret<u64>(a) ? *cell : 77)
#define IN_BOTH(opcode, name, text, T) \
  UPDATE(opcode ".global." name "." #T, text, T, table.cell, __cvta_generic_to_global) \
  UPDATE(opcode ".shared." name "." #T, text, T, shared_cell(), __cvta_generic_to_shared)
#define ATOM(name, T) IN_BOTH("atom", name, " %0, [%1], %2;", T)
#define RED(name, T) IN_BOTH("red", name, " [%1], %2;", T)
#define CAS(T) IN_BOTH("atom", "cas", " %0, [%1], %2, %3;", T)
#define EXTREMES(T) ATOM("min", T) ATOM("max", T)
#define BITWISE(T) ATOM("and", T) ATOM("or", T) ATOM("xor", T) ATOM("exch", T) CAS(T)

__host__ __device__ __forceinline__ void rows(Table& table) {
  SHUFFLE("up") SHUFFLE("down") SHUFFLE("bfly") SHUFFLE("idx")
  IN_SEGMENTS(__shfl_sync) IN_SEGMENTS(__shfl_up_sync) IN_SEGMENTS(__shfl_down_sync) IN_SEGMENTS(__shfl_xor_sync)
  CALL(b32, __shfl_sync(b, a, __ffs(b) - 1)) CALL(b32, __activemask())
  CALL(few, __all_sync(b, a)) CALL(few, __any_sync(b, a == 0)) CALL(few, __uni_sync(b, a & 1))
  CALL(few, __ballot_sync(b, a & 1)) CALL(few, __match_any_sync(b, a)) CALL(few, __match_any_sync(b, u64{a} << 31))
  AMONG("match.all.sync.b32", few, int same; r = __match_all_sync(b, a, &same); r += same)
  AMONG("match.all.sync.b64", few, int same; r = __match_all_sync(b, u64{a} << 31, &same); r += same)
  REDUX("redux.sync.add.s32") REDUX("redux.sync.min.s32") REDUX("redux.sync.max.s32") REDUX("redux.sync.min.u32")
  REDUX("redux.sync.max.u32") REDUX("redux.sync.and.b32") REDUX("redux.sync.or.b32") REDUX("redux.sync.xor.b32")
  ROW("bar.red.popc", 0, 0, b32, few, none, none, none, r = __syncthreads_count(a))
  ROW("bar.red.and", 0, 0, b32, few, none, none, none, r = __syncthreads_and(a))
  ROW("bar.red.or", 0, 0, b32, few, none, none, none, r = __syncthreads_or(a == 1))
  PTX("%lanemask", "{ .reg .b32 t; mov.u32 %0, %%lanemask_lt; mov.u32 t, %%lanemask_le; mad.lo.u32 %0, %0, 3, t; "
      "mov.u32 t, %%lanemask_gt; mad.lo.u32 %0, %0, 5, t; mov.u32 t, %%lanemask_ge; mad.lo.u32 %0, %0, 7, t; "
      "mov.u32 t, %%lanemask_eq; mad.lo.u32 %0, %0, 9, t; mov.u32 t, %%laneid; add.u32 %0, %0, t; }",
      b32, none, none, none, none)

  ATOM("add", u32) ATOM("add", u64) ATOM("add", f32) ATOM("add", f64) ATOM("add.noftz", f16) ATOM("add.noftz", f16x2)
  ATOM("inc", u32) ATOM("dec", u32) EXTREMES(u32) EXTREMES(s32) EXTREMES(u64) EXTREMES(s64)
  BITWISE(b32) BITWISE(b64) CAS(b16)
  RED("add", s32) RED("add", f32) RED("add.noftz", f16x2) RED("max", s64) RED("inc", u32) RED("xor", b32)
}
