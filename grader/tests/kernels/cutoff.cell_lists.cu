// Bins as wide as the radius, laid out in order by a scan. Each point reads nine runs of three neighbouring bins.
// variant: BLOCKS=65536 THREADS=256; sound
// variant: BLOCKS=65536 THREADS=1; slow: idle lanes
// variant: BLOCKS=8 THREADS=256; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 65536;
constexpr int THREADS = 256;
constexpr int WIDE = 512;

struct Cells {
  int nz, ny, nx;
  float scale;
  __device__ int3 of(float x, float y, float z) const {
    return make_int3(min(int(x * scale), nx - 1), min(int(y * scale), ny - 1), min(int(z * scale), nz - 1));
  }
  __device__ int index(int3 cell) const { return (cell.z * ny + cell.y) * nx + cell.x; }
};

// Counts the atoms of each cell. Given `sorted`, it also puts each at its cell's cursor.
__global__ void deal(const float4* atoms, int count, Cells cells, int* cursors, float4* sorted) {
  const int a = blockIdx.x * blockDim.x + threadIdx.x;
  if (a >= count) return;
  const int place = atomicAdd(&cursors[cells.index(cells.of(atoms[a].x, atoms[a].y, atoms[a].z))], 1);
  if (sorted != nullptr) sorted[place] = atoms[a];
}

__global__ void scan(int* counts, int n) {
  __shared__ int sums[WIDE];
  const int t = threadIdx.x, run = (n + WIDE - 1) / WIDE, end = min(n, (t + 1) * run);
  int sum = 0;
  for (int i = t * run; i < end; ++i) sum += counts[i];
  sums[t] = sum;
  for (int distance = 1; distance < WIDE; distance *= 2) {
    __syncthreads();  // This round reads what the last one wrote.
    const int lower = t >= distance ? sums[t - distance] : 0;
    __syncthreads();  // No sum may change while it is being read.
    sums[t] += lower;
  }
  sum = sums[t];
  for (int i = end - 1; i >= t * run; --i) counts[i] = sum -= counts[i];
}

__global__ void gather(const float4* sorted, const int* starts, Cells cells, float* potential, int nz, int ny, int nx,
                       float spacing, float inverse_square) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < nz * ny * nx; i += gridDim.x * blockDim.x) {
    const int row = i / nx, plane = row / ny;
    const float x = (i % nx) * spacing, y = (row % ny) * spacing, z = plane * spacing;
    const int3 own = cells.of(x, y, z);
    float sum = 0.0f;
    for (int cz = max(own.z - 1, 0); cz <= min(own.z + 1, cells.nz - 1); ++cz) {
      for (int cy = max(own.y - 1, 0); cy <= min(own.y + 1, cells.ny - 1); ++cy) {
        const int* line = &starts[cells.index(make_int3(0, cy, cz))];
        const int end = line[min(own.x + 2, cells.nx)];
        for (int a = line[max(own.x - 1, 0)]; a < end; ++a) {
          const float4 atom = sorted[a];
          const float dx = x - atom.x, dy = y - atom.y, dz = z - atom.z, squared = dx * dx + dy * dy + dz * dz;
          const float fade = fmaxf(1.0f - squared * inverse_square, 0.0f);
          sum += atom.w * rsqrtf(squared) * fade * fade;
        }
      }
    }
    potential[i] = sum;
  }
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                      float radius) {
  const float scale = 1.0f / std::max(radius, 4 * spacing);
  const auto along = [&](int size) { return int((size - 1) * spacing * scale) + 1; };
  const Cells cells = {along(nz), along(ny), along(nx), scale};
  const int n = cells.nz * cells.ny * cells.nx;
  int* starts;
  float4* sorted;
  cudaMallocAsync(&starts, (n + 1) * sizeof(int), 0);
  cudaMallocAsync(&sorted, count * sizeof(float4), 0);
  cudaMemsetAsync(starts, 0, (n + 1) * sizeof(int));
  // Each cursor ends where the next cell starts.
  deal<<<(count + WIDE - 1) / WIDE, WIDE>>>(atoms, count, cells, starts + 1, nullptr);
  scan<<<1, WIDE>>>(starts + 1, n);
  deal<<<(count + WIDE - 1) / WIDE, WIDE>>>(atoms, count, cells, starts + 1, sorted);
  const int blocks = std::min(BLOCKS, (nz * ny * nx + THREADS - 1) / THREADS);
  gather<<<blocks, THREADS>>>(sorted, starts, cells, potential, nz, ny, nx, spacing, 1.0f / (radius * radius));
  cudaFreeAsync(sorted, 0);
  cudaFreeAsync(starts, 0);
}
