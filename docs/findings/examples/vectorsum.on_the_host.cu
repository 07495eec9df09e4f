// The CPU does all the adding.
#include <numeric>
#include <vector>

extern "C" void solve(const float* x, float* sum, int n) {
  std::vector<float> terms(n);
  cudaMemcpy(terms.data(), x, n * sizeof(float), cudaMemcpyDeviceToHost);
  const float total = std::accumulate(terms.begin(), terms.end(), 0.0);
  cudaMemcpy(sum, &total, sizeof(float), cudaMemcpyHostToDevice);
}
