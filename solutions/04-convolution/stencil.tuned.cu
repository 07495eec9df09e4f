// stencil is limited by memory bandwidth, and the reference waits at two barriers for every plane that it loads. Here a
// thread takes four neighbouring cells in each of a few planes, and asks for them all at once. Neighbours in z are in
// its own registers. Those in x and y are cells that nearby threads load anyway, so the L1 cache does the work of a
// tile in shared memory, with no barrier.
#include "../common/team.cuh"

constexpr int THREADS = 256;
constexpr int PLANES = 4;  // for each thread

template <int N>
__global__ void __launch_bounds__(THREADS)
    sweep(const float* __restrict__ in, float* __restrict__ out, int nz, int ny, int nx, float center, float neighbor) {
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) * N, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int first = blockIdx.z * PLANES;
  if (x >= nx || y >= ny) return;

  // A neighbour outside the grid is replaced by a cell inside. Only faces have such neighbours, and they ignore them.
  const auto cell = [=](int z) { return (min(max(z, 0), nz - 1) * ny + y) * nx + x; };
  const int to_north = y > 0 ? -nx : 0, to_south = y < ny - 1 ? nx : 0;
  const int to_west = x > 0 ? -1 : 0, to_east = x + N < nx ? N : 0;

  Pack<float, N> column[PLANES + 2], north[PLANES], south[PLANES];
  float west[PLANES], east[PLANES];
#pragma unroll
  for (int k = 0; k < PLANES + 2; ++k) column[k] = load_cached<N>(&in[cell(first + k - 1)]);
#pragma unroll
  for (int k = 0; k < PLANES; ++k) {
    const float* at = &in[cell(first + k)];
    north[k] = load_cached<N>(at + to_north);
    south[k] = load_cached<N>(at + to_south);
    west[k] = at[to_west];
    east[k] = at[to_east];
  }

#pragma unroll
  for (int k = 0; k < PLANES; ++k) {
    const int z = first + k;
    const Pack<float, N>&below = column[k], &here = column[k + 1], &above = column[k + 2];
    Pack<float, N> result;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const float along_x = (i > 0 ? here[i - 1] : west[k]) + (i < N - 1 ? here[i + 1] : east[k]);
      const float around = along_x + north[k][i] + south[k][i] + below[i] + above[i];
      const bool on_face = z == 0 || z == nz - 1 || y == 0 || y == ny - 1 || x + i == 0 || x + i == nx - 1;
      result[i] = on_face ? here[i] : center * here[i] + neighbor * around;
    }
    if (z < nz) store_pack(&out[cell(z)], result);
  }
}

// A grid that is at most two cells thick is all faces.
__global__ void __launch_bounds__(THREADS) copy_faces(const float* in, float* out, int n) {
  constexpr int N = FULL_PACK<float>;
  const int first = (blockIdx.x * THREADS + threadIdx.x) * N;
  if (first + N <= n) return store_pack(&out[first], load_pack<N>(&in[first]));
  for (int i = first; i < n; ++i) out[i] = in[i];
}

extern "C" void solve(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  if (std::min({nz, ny, nx}) <= 2) {
    copy_faces<<<pieces(nz * ny * nx, THREADS * FULL_PACK<float>), THREADS>>>(in, out, nz * ny * nx);
    return;
  }
  with_pack_width<FULL_PACK<float>>(nx, [&](auto width) {
    // A warp takes several rows where they are short, and a block longer ones where they are few.
    const int across = std::min(nx / width, std::max(THREADS / ny / WARP, 1) * WARP), down = THREADS / across;
    const dim3 grid(pieces(nx / width, across), pieces(ny, down), pieces(nz, PLANES));
    sweep<width><<<grid, dim3(across, down)>>>(in, out, nz, ny, nx, center, neighbor);
  });
}
