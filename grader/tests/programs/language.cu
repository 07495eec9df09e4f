// expect: pass
// C++ in kernels: calls of every kind, the stack, the heap, variables in every space, and printing.
#include <cuComplex.h>

#include <cstring>
#include <new>

#include "require.h"

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__host__ __device__ void quicksort(short* values, int count) {
  if (count < 2) return;
  int below = 0;
  for (int i = 0; i < count; ++i) {
    if (values[i] > values[count - 1]) continue;
    const short moved = values[i];
    values[i] = values[below];
    values[below++] = moved;
  }
  quicksort(values, below - 1);
  quicksort(values + below, count - below);
}

__global__ void recurse() {
  int a = 0, b = 1;
  for (int i = 0; i < threadIdx.x % 11; ++i) b += a, a = b - a;
  assert(fibonacci(threadIdx.x % 11) == a);
  short values[7];
  for (int i = 0; i < 7; ++i) values[i] = (i * 3 + threadIdx.x) % 7 - 2;
  quicksort(values, 7);
  for (int i = 0; i < 7; ++i) assert(values[i] == i - 2);
}

using Binary = float (*)(float, float);
__device__ float plus(float a, float b) { return a + b; }
__device__ float times(float a, float b) { return a * b; }
__device__ float larger(float a, float b) { return fmaxf(a, b); }
__device__ Binary operations[] = {plus, times, larger};
__constant__ Binary chosen = times;

__global__ void call_through_pointers(Binary given, float* results) {
  results[threadIdx.x] = operations[threadIdx.x % 3](threadIdx.x, 4) + given(2, 3) + chosen(10, 10);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int s) : side(s) {}
  __device__ int area() const override { return side * side; }
};
struct Strip : Square {
  int* freed;
  __device__ Strip(int s, int* f) : Square(s), freed(f) {}
  __device__ ~Strip() override { atomicAdd(freed, 1); }
  __device__ int area() const override { return 3 * Square::area(); }
};

__global__ void make_shapes(Shape** shapes, int* freed) {
  shapes[threadIdx.x] = threadIdx.x % 2 == 0 ? new Square(threadIdx.x) : new Strip(threadIdx.x, freed);
}

__global__ void use_shapes(Shape** shapes) {
  const int other = blockDim.x - 1 - threadIdx.x;
  assert(shapes[other]->area() == other * other * (other % 2 == 0 ? 1 : 3));
  delete shapes[other];
}

__global__ void use_the_heap(int count) {
  __shared__ int* common;
  if (threadIdx.x == 0) common = static_cast<int*>(malloc(blockDim.x * sizeof(int)));
  __syncthreads();
  char* own = static_cast<char*>(malloc(count));
  memset(own, threadIdx.x, count);
  memcpy(common + threadIdx.x, own + 1, sizeof(int));
  free(own);
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int i = 0; i < blockDim.x; ++i) assert(common[i] == i * 0x01010101);
  free(common);
  assert(malloc(size_t{1} << 32) == nullptr);
}

/// Has padding, and members of every size.
struct Record {
  char tag;
  double weight;
  short codes[3];
  bool flag;
  float3 place;
};

__device__ __noinline__ Record scaled(Record record, signed char factor) {
  record.weight *= factor;
  record.codes[threadIdx.x % 3] *= factor;
  return record;
}

__global__ void pass_records(char tag, Record record, short code, Record* results) {
  assert(tag == record.tag && code == record.codes[1]);
  results[threadIdx.x] = scaled(record, -2);
}

__constant__ float weights[4] = {1, 2};
__constant__ Record fixed = {'c', 2.5, {1, -2, 3}, true, {4, 5, 6}};
__device__ int table[5] = {10, 20, 30};
__device__ int* middle = &table[2];
__device__ const char* words[] = {"zero", "one"};
__managed__ int shared_with_host = 5;

__device__ __noinline__ int read_anywhere(const int* pointer) { return *pointer; }

__global__ void use_every_space() {
  __shared__ int in_shared[32];
  extern __shared__ int dynamic[];
  static int launches;
  int local[2] = {7, static_cast<int>(threadIdx.x)};
  in_shared[threadIdx.x] = 100;
  dynamic[threadIdx.x] = 200;
  const int* const places[] = {in_shared + threadIdx.x, dynamic + threadIdx.x, local, middle};
  const int expected[] = {100, 200, 7, 30};
  assert(read_anywhere(places[threadIdx.x % 4]) == expected[threadIdx.x % 4]);
  assert(__isShared(places[threadIdx.x % 4]) == (threadIdx.x % 4 < 2));
  assert(__isGlobal(places[threadIdx.x % 4]) == (threadIdx.x % 4 == 3));
  assert(weights[threadIdx.x % 4] == (threadIdx.x % 4 == 2 ? 0 : threadIdx.x % 4 + 1));
  assert(fixed.codes[threadIdx.x % 2] == 1 - 3 * static_cast<int>(threadIdx.x % 2) && fixed.place.z == 6);
  assert(table[4] == 0 && words[threadIdx.x % 2][2] == (threadIdx.x % 2 == 0 ? 'r' : 'e'));
  if (threadIdx.x == 0) shared_with_host += ++launches;
}

__host__ __device__ long long branchy(int x) {
  long long value = x;
  for (int step = 0; step < x % 7; ++step) {
    switch ((x + step) % 12) {
      case 0: value += 5; break;
      case 1: value *= 3; [[fallthrough]];
      case 2: value -= 11; break;
      case 3: continue;
      case 4: value ^= 0x55; break;
      case 5: return -value;
      case 6: value /= 3; break;
      case 7: value %= 5; break;
      case 8: value = value * (__int128{1} << 70) / ((static_cast<__int128>(x) << 62) + 1); break;
      case 9: value = cuCreal(cuCmul(make_cuDoubleComplex(value, 2), make_cuDoubleComplex(3, x))); break;
      default: value += step;
    }
    ++value;
  }
  return value;
}

template <class Function>
__global__ void tabulate(long long* results, Function function) {
  results[threadIdx.x] = function(threadIdx.x);
}

__global__ void wait_for_clocks() {
  const long long start = clock64();
  while (clock64() - start < 20000) __nanosleep(100);
}

__global__ void print(int one) {
  printf("%d|%5u|%-4x|%lld|%c|%s|%.2f|%8.3e|%g|%%|%03hd\n", -one, 2U, 255, -5000000000LL * one, 'a' + one, words[one],
         2.5F * one, 1234.5, 0.1, static_cast<short>(7));
}

int main() {
  SUCCEEDS(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  recurse<<<2, 48>>>();

  Managed<float> floats(32);
  Binary given = nullptr;
  SUCCEEDS(cudaMemcpyFromSymbol(&given, operations, sizeof given, sizeof given));
  call_through_pointers<<<1, 32>>>(given, floats);
  FINISH();
  for (int i = 0; i < 32; ++i) REQUIRE(floats[i] == 106 + (i % 3 == 0 ? i + 4 : i % 3 == 1 ? i * 4 : i > 4 ? i : 4));

  Managed<Shape*> shapes(40);
  Managed<int> freed(1);
  make_shapes<<<1, 40>>>(shapes, freed);
  use_shapes<<<1, 40>>>(shapes);
  use_the_heap<<<2, 64>>>(9);
  FINISH();
  REQUIRE(freed[0] == 20);

  Managed<Record> records(3);
  pass_records<<<1, 3>>>('x', {'x', 1.5, {1, -2, 3}, true, {7, 8, 9}}, -2, records);
  FINISH();
  REQUIRE(records[1].weight == -3 && records[1].codes[1] == 4 && records[2].codes[1] == -2 && records[0].place.y == 8);

  const float last = 4;
  SUCCEEDS(cudaMemcpyToSymbol(weights, &last, sizeof last, 3 * sizeof last));
  shared_with_host *= 2;
  for (int i = 0; i < 2; ++i) use_every_space<<<1, 32, 32 * sizeof(int)>>>();
  FINISH();
  REQUIRE(shared_with_host == 13);

  Managed<long long> values(200);
  tabulate<<<1, 200>>>(values.get(), [offset = 3] __device__(int i) { return branchy(i + offset); });
  FINISH();
  for (int i = 0; i < 200; ++i) REQUIRE(values[i] == branchy(i + 3));

  wait_for_clocks<<<1, 32>>>();
  // prints: -1|    2|ff  |-5000000000|b|one|2.50|1.234e+03|0.1|%|007
  print<<<1, 1>>>(1);
  FINISH();
}
