// Finds where each letter last occurs in a text, with a private table for each block.
// Run it with ./pmpp run chapters/05-histogram/letters.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

constexpr int LETTERS = 26, THREADS = 128;

__global__ void find_last(const char* text, int* last, int length) {
  __shared__ int block_last[LETTERS];
  if (threadIdx.x < LETTERS) block_last[threadIdx.x] = -1;
  __syncthreads();  // No thread may update an entry that another has yet to clear.

  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < length; at += gridDim.x * blockDim.x) {
    const int letter = text[at] - 'a';
    if (letter >= 0 && letter < LETTERS) atomicMax(&block_last[letter], at);
  }
  __syncthreads();  // No thread may merge an entry that others still update.

  if (threadIdx.x < LETTERS) atomicMax(&last[threadIdx.x], block_last[threadIdx.x]);
}

int main() {
  constexpr int LENGTH = 5000, BLOCKS = 3;
  const char phrase[] = "many hands make light work. ";
  std::vector<char> page(LENGTH);
  for (int i = 0; i < LENGTH; ++i) page[i] = phrase[i % (sizeof phrase - 1)];
  std::vector<int> result(LETTERS);

  char* text;
  int* last;
  check(cudaMalloc(&text, page.size()), "allocating text");
  check(cudaMalloc(&last, result.size() * sizeof(int)), "allocating last");
  check(cudaMemcpy(text, page.data(), page.size(), cudaMemcpyHostToDevice), "copying in");

  check(cudaMemset(last, 0xff, LETTERS * sizeof(int)), "clearing last");  // An int of four such bytes is -1.
  find_last<<<BLOCKS, THREADS>>>(text, last, LENGTH);
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), last, result.size() * sizeof(int), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(text), "freeing text");
  check(cudaFree(last), "freeing last");

  int wrong = 0;
  for (int letter = 0; letter < LETTERS; ++letter) {
    int expected = LENGTH - 1;
    while (expected >= 0 && page[expected] != 'a' + letter) --expected;
    wrong += result[letter] != expected;
  }
  std::printf("%d of %zu letters are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
