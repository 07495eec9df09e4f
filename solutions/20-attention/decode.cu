// decode: each block summarises one piece of one head's cache, and a second kernel merges the pieces. Within a block,
// a team of lanes takes one row at a time, 16 bytes to a lane.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>

constexpr int THREADS = 256;
constexpr int PIECE = 512;                           // rows for one block
constexpr int CHUNK = sizeof(uint4) / sizeof(half);  // halves in one 16-byte load
constexpr unsigned ALL_LANES = 0xffffffff;

// Over some rows: the largest score, the sum of the weights exp(score - top), and the sum of weight times value.
template <int DIM>
struct Summary {
  float top, sum, values[DIM];
};

// Element d of the summary of several summaries.
template <int DIM>
__device__ Summary<1> merge(const Summary<DIM>* parts, int count, int d) {
  Summary<1> all = {-FLT_MAX, 0.0f, {0.0f}};
  for (int i = 0; i < count; ++i) all.top = fmaxf(all.top, parts[i].top);
  for (int i = 0; i < count; ++i) {
    const float shrink = __expf(parts[i].top - all.top);
    all.sum += shrink * parts[i].sum;
    all.values[0] += shrink * parts[i].values[d];
  }
  return all;
}

__device__ void load_chunk(float (&to)[CHUNK], const half* from) {
  const uint4 bits = *reinterpret_cast<const uint4*>(from);
  for (int i = 0; i < CHUNK; ++i) to[i] = __half2float(reinterpret_cast<const half*>(&bits)[i]);
}

// Neighbouring blocks take the same piece for neighbouring heads, so those of a group find it in the L2 cache.
template <int DIM>
__global__ void summarise(const half* q, const half* k, const half* v, const int* lengths, Summary<DIM>* pieces,
                          int heads, int group, int capacity) {
  constexpr int TEAM = DIM / CHUNK, TEAMS = THREADS / TEAM;
  __shared__ Summary<DIM> teams[TEAMS];
  const int head = blockIdx.x, team = threadIdx.x / TEAM, col = threadIdx.x % TEAM * CHUNK;
  const int first = blockIdx.y * PIECE, stop = min(first + PIECE, lengths[head / heads]);
  if (stop <= first) return;

  float query[CHUNK], values[CHUNK] = {}, top = -FLT_MAX, sum = 0.0f;
  load_chunk(query, q + head * DIM + col);
  for (int start = first; start < stop; start += TEAMS) {
    // A team beyond the last row must still shuffle. It reads that row again, and gives it no weight.
    const int row = start + team, at = (head / group * capacity + min(row, stop - 1)) * DIM + col;
    float key[CHUNK], value[CHUNK], dot = 0.0f;
    load_chunk(key, k + at);
    load_chunk(value, v + at);
    for (int i = 0; i < CHUNK; ++i) dot += query[i] * key[i];
    for (int step = TEAM / 2; step > 0; step /= 2) dot += __shfl_xor_sync(ALL_LANES, dot, step);

    const float score = row < stop ? dot * rsqrtf(DIM) : -INFINITY, new_top = fmaxf(top, score);
    const float shrink = __expf(top - new_top), weight = __expf(score - new_top);
    top = new_top;
    sum = sum * shrink + weight;
    for (int i = 0; i < CHUNK; ++i) values[i] = values[i] * shrink + weight * value[i];
  }

  if (col == 0) teams[team].top = top, teams[team].sum = sum;
  for (int i = 0; i < CHUNK; ++i) teams[team].values[col + i] = values[i];
  __syncthreads();  // The merge reads what every team wrote.

  Summary<DIM>& piece = pieces[head * gridDim.y + blockIdx.y];
  for (int d = threadIdx.x; d < DIM; d += THREADS) {
    const Summary<1> all = merge(teams, TEAMS, d);
    if (d == 0) piece.top = all.top, piece.sum = all.sum;
    piece.values[d] = all.values[0];
  }
}

// One block for each head, and one thread for each element. Pieces beyond the length were never written.
template <int DIM>
__global__ void finish(const Summary<DIM>* pieces, const int* lengths, half* out, int heads, int most_pieces) {
  const int head = blockIdx.x, count = (lengths[head / heads] + PIECE - 1) / PIECE;
  const Summary<1> all = merge(pieces + head * most_pieces, count, threadIdx.x);
  out[head * DIM + threadIdx.x] = __float2half(all.values[0] / all.sum);
}

template <int DIM>
void launch(const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, int heads, int group,
            int capacity) {
  const int most_pieces = (capacity + PIECE - 1) / PIECE;
  Summary<DIM>* pieces;
  cudaMallocAsync(&pieces, sizeof(Summary<DIM>) * batch * heads * most_pieces, 0);
  summarise<<<dim3(batch * heads, most_pieces), THREADS>>>(q, k, v, lengths, pieces, heads, group, capacity);
  finish<<<batch * heads, DIM>>>(pieces, lengths, out, heads, most_pieces);
  cudaFreeAsync(pieces, 0);
}

extern "C" void solve(const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, int heads,
                      int kv_heads, int capacity, int dim) {
  if (dim == 64) {
    launch<64>(q, k, v, lengths, out, batch, heads, heads / kv_heads, capacity);
  } else {
    launch<128>(q, k, v, lengths, out, batch, heads, heads / kv_heads, capacity);
  }
}
