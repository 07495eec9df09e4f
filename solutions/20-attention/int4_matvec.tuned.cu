// int4_matvec, tuned. Memory can bring a multiprocessor about 26 weights in each cycle, too many to widen to float one
// at a time. So three instructions or fewer turn two nibbles into two halves, and the tensor cores multiply them and
// add in float.
//
// A warp loads 512 neighbouring bytes of a row, one group to each quad of lanes. To mma, the eight groups are eight
// rows of the left operand, and their parts of x are the eight columns of the right one. Each group's dot product
// appears on the diagonal, and the rest of the result is thrown away. The other eight rows serve the matrix's next row.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>

#include "../common/mma.cuh"
#include "../common/team.cuh"

constexpr int ROWS = 4;             // for one team
constexpr int WARPS = 4;            // in a block, unless the rows are few
constexpr int RESIDENT_WARPS = 32;  // on a multiprocessor, that keep memory busy
constexpr int GROUP = 128;          // columns that share a scale
constexpr int QUAD = 4;             // lanes, which load one group of a row
constexpr int QUADS = WARP / QUAD;
constexpr int WORDS = FULL_PACK<unsigned>;  // in one load
constexpr int NIBBLES = 8;                  // in a word
static_assert(QUAD * WORDS * NIBBLES == GROUP && ROWS % 2 == 0);

// Nibbles i and i + 4 of a word, less 8, as a pair of halves. Halves from 1,024 on are 1 apart, so 1,024 with a nibble
// for its lowest bits is 1,024 + nibble. Those from 64 on are 1/16 apart, and take a nibble four bits higher.
__device__ unsigned centred_pair(unsigned word, int i) {
  const unsigned mask = i % 2 ? 0x00f000f0 : 0x000f000f, base = i % 2 ? 0x54005400 : 0x64006400;
  unsigned pair;  // (word & mask) | base. The compiler would take two instructions, as each has room for one constant.
  asm("lop3.b32 %0, %1, %2, %3, 0xea;" : "=r"(pair) : "r"(word >> i / 2 * 8), "r"(mask), "r"(base));
  const half2 raised = same_bits<__half2_raw>(pair), offset = same_bits<__half2_raw>(base | (mask & 0x88888888));
  return same_bits<unsigned, __half2_raw>(__hsub2(raised, offset));
}

// Elements i and i + 4 of eight halves.
__device__ unsigned matching_pair(const Pack<unsigned>& eight, int i) {
  return __byte_perm(eight[i / 2], eight[i / 2 + 2], i % 2 ? 0x7632 : 0x5410);
}

// Adds the products of two rows' weights and the inputs that each quad holds. Only one lane of a quad gets them.
__device__ float2 dot_products(const Pack<unsigned>& upper, const Pack<unsigned>& lower,
                               const Pack<unsigned> (&inputs)[WORDS]) {
  float dots[4] = {};
#pragma unroll
  for (int step = 0; step < 2 * WORDS; ++step) {
    const int w = step / 2, i = step % 2 * 2;
    const unsigned left[] = {centred_pair(upper[w], i), centred_pair(lower[w], i), centred_pair(upper[w], i + 1),
                             centred_pair(lower[w], i + 1)};
    mma(dots, left, matching_pair(inputs[w], i), matching_pair(inputs[w], i + 1));
  }
  return threadIdx.x / QUAD % 2 ? make_float2(dots[1], dots[3]) : make_float2(dots[0], dots[2]);
}

__device__ bool is_on_diagonal() { return threadIdx.x % QUAD == threadIdx.x % WARP / QUAD / 2; }

// A team is the warps that share threadIdx.y.
__global__ void __launch_bounds__(MAX_THREADS)
    multiply(const unsigned* words, const half* scales, const unsigned* x, half* y, int rows, int groups) {
  __shared__ float of_quad[MAX_THREADS / QUAD][ROWS];
  const int first = team_row() * ROWS, quad = threadIdx.x / QUAD, member = threadIdx.x % QUAD,
            quads = blockDim.x / QUAD;
  float sums[ROWS] = {};
  for (int start = quad / QUADS * QUADS; start < groups; start += quads) {
    // mma needs the whole warp, so a quad beyond the last group repeats it. Rows beyond the last do the same.
    const int own = start + quad % QUADS, group = min(own, groups - 1);
    Pack<unsigned> packed[ROWS], inputs[WORDS];
    half scale[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      const int at = min(first + r, rows - 1) * groups + group;
      packed[r] = load_streaming<WORDS>(&words[(at * QUAD + member) * WORDS]);
      scale[r] = __ldg(&scales[at]);
    }
#pragma unroll
    for (int w = 0; w < WORDS; ++w) inputs[w] = load_cached<4>(&x[((group * QUAD + member) * WORDS + w) * 4]);

#pragma unroll
    for (int r = 0; r < ROWS; r += 2) {
      const float2 dots = dot_products(packed[r], packed[r + 1], inputs);
      sums[r] += dots.x * (own < groups ? __half2float(scale[r]) : 0.0f);
      sums[r + 1] += dots.y * (own < groups ? __half2float(scale[r + 1]) : 0.0f);
    }
  }

  auto* const parts = &of_quad[threadIdx.y * quads];
  if (is_on_diagonal())
    for (int r = 0; r < ROWS; ++r) parts[quad][r] = sums[r];
  __syncthreads();  // A row's sum takes a part from every warp of the team.

  if (threadIdx.x >= WARP) return;
  constexpr int LANES = WARP / ROWS;  // for each row
  const int r = threadIdx.x / LANES;
  float sum = 0.0f;
  for (int i = threadIdx.x % LANES; i < quads; i += LANES) sum += parts[i][r];
  sum = warp_reduce<Sum>(sum, LANES);
  if (threadIdx.x % LANES == 0 && first + r < rows) y[first + r] = __float2half(sum);
}

// Few rows get large teams, and the small teams of short rows share a block.
extern "C" void solve(const unsigned char* weights, const half* scales, const half* x, half* y, int rows, int cols) {
  const int groups = cols / GROUP, teams = pieces(rows, ROWS);
  const int room = RESIDENT_WARPS * gpu_attribute(cudaDevAttrMultiProcessorCount);
  const int steps = pieces(groups, std::max(WARPS, room / teams) * QUADS), warps = pieces(groups, steps * QUADS);
  const dim3 block(warps * WARP, std::max(WARPS / warps, 1));
  multiply<<<pieces(teams, block.y), block>>>(reinterpret_cast<const unsigned*>(weights), scales,
                                              reinterpret_cast<const unsigned*>(x), y, rows, groups);
}
