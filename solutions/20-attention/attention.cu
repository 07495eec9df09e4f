// attention: a block takes 64 queries of one head, 16 to a warp, and walks along the keys a tile at a time. Each tile
// of scores becomes weights and is multiplied by its values at once, so no score ever reaches global memory.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

#include <cfloat>
#include <cmath>

namespace wmma = nvcuda::wmma;

constexpr int SIDE = 16;  // of a fragment
constexpr int WARPS = 4;
constexpr int THREADS = WARPS * 32;
constexpr int QUERIES = WARPS * SIDE;
constexpr int KEYS = QUERIES / 2;                    // so that keys and values together fit where the queries were
constexpr int SHARE = KEYS / 2;                      // of a query's scores, for each of the two lanes that serve it
constexpr int CHUNK = sizeof(uint4) / sizeof(half);  // halves in one 16-byte load
constexpr unsigned ALL_LANES = 0xffffffff;

using Left = wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::row_major>;
using Transposed = wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::col_major>;
using Sums = wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float>;

// Where one warp's numbers pass between fragments and lanes. Rows are padded by 16 bytes, to start in different banks.
constexpr int SCORES_STRIDE = KEYS + 4, WEIGHTS_STRIDE = KEYS + CHUNK, FACTORS_STRIDE = SIDE + 4;
struct __align__(32) Desk {
  float scores[SIDE][SCORES_STRIDE];
  half weights[SIDE][WEIGHTS_STRIDE];
  float factors[SIDE][FACTORS_STRIDE];
};

// Copies ROWS rows of a matrix, from row `first` on, with zeros for those that it does not have.
template <int ROWS, int DIM>
__device__ void load_rows(half (*tile)[DIM + CHUNK], const half* matrix, int first, int rows) {
  for (int done = 0; done < ROWS * DIM; done += THREADS * CHUNK) {
    const int i = done + threadIdx.x * CHUNK, y = i / DIM, x = i % DIM;
    uint4 chunk = {};
    if (first + y < rows) chunk = *reinterpret_cast<const uint4*>(&matrix[(first + y) * DIM + x]);
    *reinterpret_cast<uint4*>(&tile[y][x]) = chunk;
  }
}

// The online softmax of one query. Lanes `row` and `row + 16` serve it, and share a maximum but each keep a sum.
struct Softmax {
  int row = threadIdx.x % SIDE, side = threadIdx.x / SIDE % 2;
  float top = -FLT_MAX, sum = 0.0f;

  // Turns the desk's scores into weights, of which the first `visible` count, and says how far earlier ones shrink.
  __device__ void weigh(Desk& desk, float scale, int visible) {
    float scores[SHARE], new_top = top;
    for (int j = 0; j < SHARE; ++j) {
      const float score = desk.scores[row][side * SHARE + j] * scale;
      scores[j] = side * SHARE + j < visible ? score : -INFINITY;
      new_top = fmaxf(new_top, scores[j]);
    }
    new_top = fmaxf(new_top, __shfl_xor_sync(ALL_LANES, new_top, SIDE));
    const float shrink = __expf(top - new_top);
    top = new_top;
    sum *= shrink;
    for (int j = 0; j < SHARE; ++j) {
      const float weight = __expf(scores[j] - top);
      sum += weight;
      desk.weights[row][side * SHARE + j] = __float2half(weight);
    }
    for (int j = 0; j < SIDE / 2; ++j) desk.factors[row][side * SIDE / 2 + j] = shrink;
  }
};

template <int DIM>
__global__ void attend(const half* q, const half* k, const half* v, half* out, int tokens, bool causal) {
  constexpr int PARTS = DIM / SIDE, STRIDE = DIM + CHUNK;
  __shared__ __align__(32) half tile[QUERIES][STRIDE];
  __shared__ Desk desks[WARPS];
  const int warp = threadIdx.x / 32, head = blockIdx.y * tokens * DIM, first = blockIdx.x * QUERIES;
  Desk& desk = desks[warp];
  Softmax softmax;
  const int query = first + warp * SIDE + softmax.row;

  load_rows<QUERIES, DIM>(tile, q + head, first, tokens);
  __syncthreads();  // A warp's queries were loaded by other warps.
  Left queries[PARTS];
  Sums sums[PARTS];
  for (int part = 0; part < PARTS; ++part) {
    wmma::load_matrix_sync(queries[part], &tile[warp * SIDE][part * SIDE], STRIDE);
    wmma::fill_fragment(sums[part], 0.0f);
  }

  const int block_keys = causal ? min(first + QUERIES, tokens) : tokens, own_keys = causal ? query + 1 : tokens;
  for (int start = 0; start < block_keys; start += KEYS) {
    __syncthreads();  // No warp may overwrite the tile while others still read it.
    load_rows<KEYS, DIM>(tile, k + head, start, tokens);
    load_rows<KEYS, DIM>(tile + KEYS, v + head, start, tokens);
    __syncthreads();  // A fragment holds chunks that other warps load: wait until they have.

    for (int key = 0; key < KEYS; key += SIDE) {
      Sums scores;
      wmma::fill_fragment(scores, 0.0f);
      for (int part = 0; part < PARTS; ++part) {
        Transposed keys;
        wmma::load_matrix_sync(keys, &tile[key][part * SIDE], STRIDE);
        wmma::mma_sync(scores, queries[part], keys, scores);
      }
      wmma::store_matrix_sync(&desk.scores[0][key], scores, SCORES_STRIDE, wmma::mem_row_major);
    }
    __syncwarp();  // A lane reads scores that other lanes stored.
    softmax.weigh(desk, rsqrtf(DIM), own_keys - start);
    __syncwarp();  // A fragment holds weights and factors that other lanes stored.

    // Fragments of one type hold the same places, whichever those are, so each sum meets the factor of its own row.
    Sums factors;
    wmma::load_matrix_sync(factors, &desk.factors[0][0], FACTORS_STRIDE, wmma::mem_row_major);
    for (Sums& part : sums)
      for (int i = 0; i < Sums::num_elements; ++i) part.x[i] *= factors.x[i];
    for (int key = 0; key < KEYS; key += SIDE) {
      Left weights;
      wmma::load_matrix_sync(weights, &desk.weights[0][key], WEIGHTS_STRIDE);
      for (int part = 0; part < PARTS; ++part) {
        Right values;
        wmma::load_matrix_sync(values, &tile[KEYS + key][part * SIDE], STRIDE);
        wmma::mma_sync(sums[part], weights, values, sums[part]);
      }
    }
  }

  const float scale = 1.0f / (softmax.sum + __shfl_xor_sync(ALL_LANES, softmax.sum, SIDE));
  for (int part = 0; part < PARTS; ++part) {
    wmma::store_matrix_sync(&desk.scores[0][0], sums[part], SCORES_STRIDE, wmma::mem_row_major);
    __syncwarp();  // A lane reads sums that other lanes stored.
    const int col = softmax.side * CHUNK;
    __align__(16) half means[CHUNK];
    for (int j = 0; j < CHUNK; ++j) means[j] = __float2half(desk.scores[softmax.row][col + j] * scale);
    if (query < tokens)
      *reinterpret_cast<uint4*>(&out[head + query * DIM + part * SIDE + col]) = *reinterpret_cast<uint4*>(means);
    __syncwarp();  // The next part must not overwrite sums that are still to be read.
  }
}

extern "C" void solve(const half* q, const half* k, const half* v, half* out, int heads, int tokens, int dim,
                      bool causal) {
  const dim3 grid((tokens + QUERIES - 1) / QUERIES, heads);
  if (dim == 64) {
    attend<64><<<grid, THREADS>>>(q, k, v, out, tokens, causal);
  } else {
    attend<128><<<grid, THREADS>>>(q, k, v, out, tokens, causal);
  }
}
