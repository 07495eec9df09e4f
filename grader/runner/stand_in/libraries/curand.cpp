// cuRAND's calls for the host. The numbers are made here, and copied to the device in the generator's stream.
#include <cmath>
#include <numbers>

#include "runner/stand_in/libraries/library.h"
#include "runner/stand_in/libraries/xorwow.h"

namespace pmpp::stand_in::random {
namespace {

using std::size_t;

// Of curandStatus_t.
constexpr int SUCCESS = 0;
constexpr int NOT_INITIALIZED = 101;
constexpr int LENGTH_NOT_MULTIPLE = 105;
constexpr int LAUNCH_FAILURE = 201;
/// Of curandRngType_t. The others are all XORWOW here.
constexpr int FIRST_QUASIRANDOM = 200;

/// Each of its subsequences gives a result in turn.
struct Generator {
  static constexpr size_t SUBSEQUENCES = 4096;

  bool is_on_host = false;
  cudaStream_t stream = cudaStreamLegacy;
  u64 seed = 0;
  u64 offset = 0;
  std::vector<Xorwow> states{};  ///< made when they are first needed
  size_t turn = 0;

  Xorwow& next() {
    if (states.empty()) start();
    return states[turn++ % SUBSEQUENCES];
  }

  void start() {
    for (Xorwow state(seed); states.size() < SUBSEQUENCES; state.skip_subsequence()) states.push_back(state);
    for (turn = 0; turn < offset; ++turn) states[turn % SUBSEQUENCES].next();
  }
};

/// Above 0, and up to 1.
template <class T>
T uniform(Xorwow& state) {
  const u32 first = state.next();
  if constexpr (std::is_same_v<T, float>) return std::fma(static_cast<float>(first), 0x1p-32F, 0x1p-33F);
  return static_cast<T>(std::fma(static_cast<double>(first ^ u64{state.next()} << 21), 0x1p-53, 0x1p-54));
}

/// `draw` adds one result or two.
template <class T, class Draw>
int generate(const char* name, Generator* generator, T* to, size_t count, const Draw& draw) {
  if (generator == nullptr) return reject(name, NOT_INITIALIZED, "the generator is null");
  std::vector<T> values;
  values.reserve(count);
  while (values.size() < count) draw(generator->next(), values);
  const size_t bytes = count * sizeof(T);
  if (generator->is_on_host) {
    std::ranges::copy(values, to);
    return SUCCESS;
  }
  cudaStreamCaptureStatus status{};
  if (cudaStreamIsCapturing(generator->stream, &status); status != cudaStreamCaptureStatusNone)
    unsupported("cuRAND in a captured stream");
  const Queue queue = on(generator->stream);
  ask(name, call::Algebra{.stream = queue.stream});
  return copy(name, to, bytes, {address_of(values.data()), bytes, bytes}, cudaMemcpyHostToDevice, queue) == cudaSuccess
             ? SUCCESS
             : LAUNCH_FAILURE;
}

template <class T>
int generate_uniform(const char* name, Generator* generator, T* to, size_t count) {
  return generate(name, generator, to, count,
                  [](Xorwow& state, std::vector<T>& values) { values.push_back(uniform<T>(state)); });
}

/// By the transform of Box and Muller, which gives two at a time.
template <class T>
int generate_normal(const char* name, Generator* generator, T* to, size_t count, T mean, T deviation,
                    bool as_exponent) {
  if (count % 2 != 0)
    return reject(name, LENGTH_NOT_MULTIPLE, "normal numbers are made in pairs, so their count must be even");
  return generate(name, generator, to, count, [&](Xorwow& state, std::vector<T>& values) {
    const double radius = std::sqrt(-2 * std::log(double{uniform<T>(state)}));
    const double angle = 2 * std::numbers::pi * uniform<T>(state);
    for (const double part : {std::sin(angle), std::cos(angle)}) {
      const double value = mean + deviation * radius * part;
      values.push_back(static_cast<T>(as_exponent ? std::exp(value) : value));
    }
  });
}

int create(Generator** generator, int type, bool on_host) {
  if (type >= FIRST_QUASIRANDOM) unsupported("cuRAND's quasirandom generators");
  *generator = new Generator{on_host};
  return SUCCESS;
}

int restart(Generator* generator, u64 Generator::* setting, u64 value) {
  if (generator == nullptr) return NOT_INITIALIZED;
  generator->*setting = value;
  generator->states.clear();
  return SUCCESS;
}

}  // namespace

extern "C" {

int curandCreateGenerator(Generator** generator, int type) { return create(generator, type, false); }
int curandCreateGeneratorHost(Generator** generator, int type) { return create(generator, type, true); }
int curandSetPseudoRandomGeneratorSeed(Generator* generator, u64 seed) {
  return restart(generator, &Generator::seed, seed);
}
int curandSetGeneratorOffset(Generator* generator, u64 offset) {
  return restart(generator, &Generator::offset, offset);
}
int curandSetGeneratorOrdering(const Generator* generator, int) {
  return generator != nullptr ? SUCCESS : NOT_INITIALIZED;
}
int curandGenerateSeeds(const Generator* generator) { return generator != nullptr ? SUCCESS : NOT_INITIALIZED; }

int curandDestroyGenerator(const Generator* generator) {
  const int status = generator != nullptr ? SUCCESS : NOT_INITIALIZED;
  delete generator;
  return status;
}

int curandSetStream(Generator* generator, cudaStream_t stream) {
  if (generator == nullptr) return NOT_INITIALIZED;
  generator->stream = stream != nullptr ? stream : cudaStreamLegacy;
  return SUCCESS;
}

int curandGenerate(Generator* generator, u32* to, size_t count) {
  return generate(__func__, generator, to, count,
                  [](Xorwow& state, std::vector<u32>& values) { values.push_back(state.next()); });
}

int curandGenerateUniform(Generator* generator, float* to, size_t count) {
  return generate_uniform(__func__, generator, to, count);
}
int curandGenerateUniformDouble(Generator* generator, double* to, size_t count) {
  return generate_uniform(__func__, generator, to, count);
}

int curandGenerateNormal(Generator* generator, float* to, size_t count, float mean, float deviation) {
  return generate_normal(__func__, generator, to, count, mean, deviation, false);
}

int curandGenerateNormalDouble(Generator* generator, double* to, size_t count, double mean, double deviation) {
  return generate_normal(__func__, generator, to, count, mean, deviation, false);
}

int curandGenerateLogNormal(Generator* generator, float* to, size_t count, float mean, float deviation) {
  return generate_normal(__func__, generator, to, count, mean, deviation, true);
}

int curandGenerateLogNormalDouble(Generator* generator, double* to, size_t count, double mean, double deviation) {
  return generate_normal(__func__, generator, to, count, mean, deviation, true);
}

}  // extern "C"
}  // namespace pmpp::stand_in::random
