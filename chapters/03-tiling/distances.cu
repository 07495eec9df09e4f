// The city-block distance between every two of some points, from tiles in shared memory.
// Run it with ./pmpp run chapters/03-tiling/distances.cu
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

constexpr int TILE = 16;
constexpr int POINTS = 3 * TILE, DIMS = 4 * TILE;

__global__ void all_distances(const float* points, float* distances) {
  __shared__ float of_rows[TILE][TILE], of_cols[TILE][TILE + 1];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

  float distance = 0.0f;
  for (int first = 0; first < DIMS; first += TILE) {
    of_rows[ty][tx] = points[(top + ty) * DIMS + first + tx];
    of_cols[ty][tx] = points[(left + ty) * DIMS + first + tx];
    __syncthreads();  // No thread may read the tiles before all have written their elements.

    for (int d = 0; d < TILE; ++d) distance += fabsf(of_rows[ty][d] - of_cols[tx][d]);
    __syncthreads();  // No thread may overwrite the tiles while others still read them.
  }
  distances[(top + ty) * POINTS + left + tx] = distance;
}

int main() {
  std::vector<float> coordinates(POINTS * DIMS);
  for (int i = 0; i < POINTS * DIMS; ++i) coordinates[i] = i * i % 251;
  std::vector<float> result(POINTS * POINTS);

  float* points;
  float* distances;
  check(cudaMalloc(&points, coordinates.size() * sizeof(float)), "allocating points");
  check(cudaMalloc(&distances, result.size() * sizeof(float)), "allocating distances");
  check(cudaMemcpy(points, coordinates.data(), coordinates.size() * sizeof(float), cudaMemcpyHostToDevice),
        "copying in");

  all_distances<<<dim3(POINTS / TILE, POINTS / TILE), dim3(TILE, TILE)>>>(points, distances);
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), distances, result.size() * sizeof(float), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(points), "freeing points");
  check(cudaFree(distances), "freeing distances");

  int wrong = 0;
  for (int i = 0; i < POINTS * POINTS; ++i) {
    float expected = 0.0f;
    for (int d = 0; d < DIMS; ++d)
      expected += std::abs(coordinates[i / POINTS * DIMS + d] - coordinates[i % POINTS * DIMS + d]);
    wrong += result[i] != expected;
  }
  std::printf("%d of %zu distances are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
