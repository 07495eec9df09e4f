// cutoff by binning: the atoms are sorted into cubes of the grid, and the block that owns a cube's points reads only
// the bins within reach. All its threads read the same atoms in the same order.
#include <cuda_runtime.h>

#include <cmath>

constexpr int SIDE = 8;    // Of a bin, in points.
constexpr int POINTS = 4;  // For each thread, along z.
constexpr int THREADS = 256;

// A bin's atoms are sorted[begin] to sorted[begin + size - 1].
struct Bin {
  int begin;
  int size;
};

// Gives each atom its bin, and its rank among the atoms of that bin.
__global__ void count_atoms(const float4* atoms, int count, float width, dim3 shape, Bin* bins, int2* seats) {
  const int a = blockIdx.x * blockDim.x + threadIdx.x;
  if (a >= count) return;
  // The last point is a whole spacing short of its bin's far side, so rounding cannot push an atom out.
  const int bx = atoms[a].x / width, by = atoms[a].y / width, bz = atoms[a].z / width;
  const int bin = (bz * shape.y + by) * shape.x + bx;
  seats[a] = make_int2(bin, atomicAdd(&bins[bin].size, 1));
}

// The bins may lie in any order, so a counter does the work of a scan.
__global__ void claim_room(Bin* bins, int n, int* claimed) {
  const int bin = blockIdx.x * blockDim.x + threadIdx.x;
  if (bin < n) bins[bin].begin = atomicAdd(claimed, bins[bin].size);
}

__global__ void seat_atoms(const float4* atoms, int count, const Bin* bins, const int2* seats, float4* sorted) {
  const int a = blockIdx.x * blockDim.x + threadIdx.x;
  if (a < count) sorted[bins[seats[a].x].begin + seats[a].y] = atoms[a];
}

// Adds a bin's terms at the points (px, py, pz[p]).
__device__ void add_bin(const float4* sorted, Bin bin, float px, float py, const float* pz, float inverse_square,
                        float* totals) {
  for (int k = 0; k < bin.size; ++k) {
    const float4 source = sorted[bin.begin + k];
    const float across = (px - source.x) * (px - source.x) + (py - source.y) * (py - source.y);
    for (int p = 0; p < POINTS; ++p) {
      const float square = (pz[p] - source.z) * (pz[p] - source.z) + across;
      const float left = fmaxf(1.0f - square * inverse_square, 0.0f);  // It is 0 beyond the radius, with no branch.
      totals[p] += source.w * rsqrtf(square) * left * left;
    }
  }
}

// `reach` is the radius in bins, rounded up.
__global__ void sum_near_bins(const float4* sorted, const Bin* bins, float* potential, int nz, int ny, int nx,
                              float spacing, float inverse_square, int reach) {
  const int3 own = make_int3(blockIdx.x, blockIdx.y, blockIdx.z), shape = make_int3(gridDim.x, gridDim.y, gridDim.z);
  const int x = own.x * SIDE + threadIdx.x, y = own.y * SIDE + threadIdx.y, z = own.z * SIDE + threadIdx.z * POINTS;
  if (x >= nx || y >= ny) return;
  float pz[POINTS], totals[POINTS] = {};
  for (int p = 0; p < POINTS; ++p) pz[p] = (z + p) * spacing;

  for (int bz = max(own.z - reach, 0); bz <= min(own.z + reach, shape.z - 1); ++bz) {
    for (int by = max(own.y - reach, 0); by <= min(own.y + reach, shape.y - 1); ++by) {
      for (int bx = max(own.x - reach, 0); bx <= min(own.x + reach, shape.x - 1); ++bx)
        add_bin(sorted, bins[(bz * shape.y + by) * shape.x + bx], x * spacing, y * spacing, pz, inverse_square, totals);
    }
  }
  for (int p = 0; p < POINTS; ++p) {
    if (z + p < nz) potential[((z + p) * ny + y) * nx + x] = totals[p];
  }
}

int blocks_for(int items, int each) { return (items + each - 1) / each; }

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                      float radius) {
  const dim3 shape(blocks_for(nx, SIDE), blocks_for(ny, SIDE), blocks_for(nz, SIDE));
  const int n = shape.x * shape.y * shape.z;
  const float width = SIDE * spacing;
  Bin* bins;  // One more than there are, whose size counts the room that has been claimed.
  int2* seats;
  float4* sorted;
  cudaMallocAsync(&bins, (n + 1) * sizeof(Bin), 0);
  cudaMallocAsync(&seats, count * sizeof(int2), 0);
  cudaMallocAsync(&sorted, count * sizeof(float4), 0);
  cudaMemsetAsync(bins, 0, (n + 1) * sizeof(Bin));

  count_atoms<<<blocks_for(count, THREADS), THREADS>>>(atoms, count, width, shape, bins, seats);
  claim_room<<<blocks_for(n, THREADS), THREADS>>>(bins, n, &bins[n].size);
  seat_atoms<<<blocks_for(count, THREADS), THREADS>>>(atoms, count, bins, seats, sorted);
  const int reach = static_cast<int>(std::ceil(radius / width));
  sum_near_bins<<<shape, dim3(SIDE, SIDE, SIDE / POINTS)>>>(sorted, bins, potential, nz, ny, nx, spacing,
                                                            1.0f / (radius * radius), reach);
  cudaFreeAsync(sorted, 0);
  cudaFreeAsync(seats, 0);
  cudaFreeAsync(bins, 0);
}
