/// @file
/// The one header that an exercise is written against. An exercise is a module that defines `pmpp_define`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace pmpp {

using Index = std::int64_t;
using Shape = std::vector<Index>;

// ---- Numbers

/// CUDA's `half`. Construction rounds to nearest even.
struct Half {
  std::uint16_t bits = 0;
  Half() = default;
  Half(double value);
  operator double() const;
};

/// CUDA's `__nv_bfloat16`. Construction rounds to nearest even.
struct Bf16 {
  std::uint16_t bits = 0;
  Bf16() = default;
  Bf16(double value);
  operator double() const;
};

enum class Element : std::uint8_t { Bool, U8, I8, I32, U32, I64, U64, F16, Bf16, F32, F64 };

template <class T>
constexpr Element element_of() {
  if constexpr (std::is_same_v<T, bool>)
    return Element::Bool;
  else if constexpr (std::is_same_v<T, std::uint8_t>)
    return Element::U8;
  else if constexpr (std::is_same_v<T, std::int8_t>)
    return Element::I8;
  else if constexpr (std::is_same_v<T, std::int32_t>)
    return Element::I32;
  else if constexpr (std::is_same_v<T, std::uint32_t>)
    return Element::U32;
  else if constexpr (std::is_same_v<T, Half>)
    return Element::F16;
  else if constexpr (std::is_same_v<T, Bf16>)
    return Element::Bf16;
  else if constexpr (std::is_same_v<T, float>)
    return Element::F32;
  else if constexpr (std::is_same_v<T, double>)
    return Element::F64;
  else {
    static_assert(std::is_integral_v<T> && sizeof(T) == 8, "not an element type that the grader knows");
    return std::is_signed_v<T> ? Element::I64 : Element::U64;
  }
}

/// A seeded generator whose draws do not depend on the standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}
  std::uint64_t bits();
  /// In [low, high), also after rounding to float when those are 0 and 1.
  double uniform(double low = 0, double high = 1);
  double normal(double mean = 0, double deviation = 1);
  /// In [low, high], both included.
  Index integer(Index low, Index high);
  bool chance(double probability);

 private:
  std::uint64_t state_;
};

/// Gives the element at an index. It is called from several threads, so it must not change what it captures.
using Fill = std::function<double(Random&, Index)>;

Fill normal(double mean = 0, double deviation = 1);
Fill uniform(double low = 0, double high = 1);
/// Whole numbers in [low, high]; all but a share `density` of them are 0.
Fill whole(Index low, Index high, double density = 1);

// ---- Tolerances

/// The largest relative error of one rounding to each type.
inline constexpr double FLOAT_ROUNDING = 0x1p-24;
inline constexpr double HALF_ROUNDING = 0x1p-11;
inline constexpr double BF16_ROUNDING = 0x1p-8;

/// An output is right if it equals `value` or lies within `tolerance` of it. NaN never is.
struct Expected {
  double value = 0;
  double tolerance = 0;
};

inline Expected exactly(double value) { return {value, 0}; }

/// Admits a float32 sum of `terms` terms in any order. `magnitude` is the sum of their absolute values.
/// Above 2^21 terms it admits blocked and tree orders only.
Expected float_sum(double value, double magnitude, Index terms);

/// A much tighter bound for terms of random sign, whose roundings cancel. `squares` is the sum of their squares.
Expected signed_float_sum(double value, double squares, Index terms);

// ---- One call of solve

enum class Role : std::uint8_t { Input, Output, InPlace };

/// An array that `solve` receives. Indexing reads the host's copy of an input, as it was before the call, and may
/// change it until then. An output has no elements to index.
template <class T>
struct Array {
  int id = 0;
  T* data = nullptr;
  Index size = 0;
  T& operator[](Index i) const { return data[i]; }
};

/// A parameter of `solve`: an array, `nullptr` or a scalar, which must have the parameter's exact type.
struct Argument {
  int array = -1;
  std::uint64_t bits = 0;

  template <class T>
  Argument(const Array<T>& given) : array(given.id) {}
  Argument(std::nullptr_t) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Argument(T scalar) {
    std::memcpy(&bits, &scalar, sizeof scalar);
  }
};

/// Says why the element at an index is wrong, in words that follow "out[3] is 7, but", or gives "" if it is right.
using Objection = std::function<std::string(Index)>;

/// An output that holds one part of each record, `width` elements long, and its elements in one of the right orders.
struct Field {
  int array = -1;
  std::function<double(Index)> expected;
  Index width = 1;

  template <class T>
  Field(const Array<T>& output, std::function<double(Index)> in_one_order, Index elements = 1)
      : array(output.id), expected(std::move(in_one_order)), width(elements) {}
};

/// One call of `solve`: make its arrays, call it, and say what each output must hold.
class Trial {
 public:
  virtual ~Trial() = default;

  /// The number after `name=` in the case's name.
  virtual int size(const std::string& name) const = 0;
  /// Whether the case's name holds this bare word, as `n=1025,whole` holds `whole`.
  virtual bool has(const std::string& word) const = 0;
  /// For choices that hold for a whole array, such as its offset. Not for use inside a Fill or `parallel`.
  virtual Random& random() = 0;
  /// Calls `body` for 0 to `count` - 1, on every core if the case is one for a GPU.
  virtual void parallel(Index count, const std::function<void(Index)>& body) = 0;
  /// The same for a short loop body: calls `body(first, end)` for runs of indices that together cover them all.
  void parallel_runs(Index count, const std::function<void(Index, Index)>& body) {
    const Index length = count / 4096 + 1;
    parallel((count + length - 1) / length,
             [&](Index run) { body(run * length, std::min((run + 1) * length, count)); });
  }

  /// An array that `solve` may only read. It holds zeros if there is no `fill`.
  template <class T>
  Array<T> input(const std::string& name, const Shape& shape, const Fill& fill = {}) {
    return make<T>(name, Role::Input, shape, fill);
  }
  /// An array that arrives holding garbage.
  template <class T>
  Array<T> output(const std::string& name, const Shape& shape) {
    return make<T>(name, Role::Output, shape, {});
  }
  /// An input that `solve` overwrites with its output.
  template <class T>
  Array<T> in_place(const std::string& name, const Shape& shape, const Fill& fill = {}) {
    return make<T>(name, Role::InPlace, shape, fill);
  }

  /// Puts an array in pinned host memory, as `cudaMallocHost` gives, from where `solve` must move it itself.
  template <class T>
  Array<T> pinned(const Array<T>& array) {
    pin(array.id);
    return array;
  }

  /// Calls the submission. If that goes wrong the trial ends here, by an exception.
  template <class... Arguments>
  void solve(const Arguments&... arguments) {
    call({Argument(arguments)...});
  }

  /// Compares each element of an output with `expected(index)`, which is called from several threads, in any order.
  template <class T>
  void expect(const Array<T>& output, const std::function<Expected(Index)>& expected) {
    compare(output.id, expected);
  }

  /// For an output with several right answers: asks `objection` about each element, as `expect` asks for its value.
  template <class T>
  void expect_that(const Array<T>& output, const Objection& objection) {
    hear(output.id, objection);
  }

  /// The outputs must hold exactly these records, each as often, in any order. Record i is the i-th part of each field.
  /// No record may cross a cut: `cuts` are the ascending numbers of the records that start a group.
  void expect_any_order(const std::vector<Field>& fields, const std::vector<Index>& cuts = {}) { match(fields, cuts); }

  /// Only the first `count` elements of an output count, and the rest may hold anything or stay unwritten.
  /// Say so after `solve`, and before what the output must hold.
  template <class T>
  void only_first(const Array<T>& output, Index count) {
    free_tail(output.id, count);
  }

  /// What `solve` left in an output. It may be anything, so check a value before using it as an index or a count.
  template <class T>
  Array<const T> answer(const Array<T>& output) {
    return {output.id, static_cast<const T*>(written(output.id)), output.size};
  }

  /// The values `make(0)` to `make(count - 1)`, computed as `parallel` does.
  template <class Make>
  auto tabulate(Index count, const Make& make) {
    std::vector<decltype(make(Index{}))> table(count);
    parallel_runs(count, [&](Index first, Index end) {
      for (Index i = first; i < end; ++i) table[i] = make(i);
    });
    return table;
  }

 protected:
  virtual Array<char> add(const std::string& name, Element element, Role role, const Shape& shape,
                          const Fill& fill) = 0;
  virtual void pin(int array) = 0;
  virtual void call(const std::vector<Argument>& arguments) = 0;
  virtual void compare(int output, const std::function<Expected(Index)>& expected) = 0;
  virtual void hear(int output, const Objection& objection) = 0;
  virtual void match(const std::vector<Field>& fields, const std::vector<Index>& cuts) = 0;
  virtual void free_tail(int output, Index start) = 0;
  virtual const void* written(int output) = 0;

 private:
  template <class T>
  Array<T> make(const std::string& name, Role role, const Shape& shape, const Fill& fill) {
    const Array<char> made = add(name, element_of<T>(), role, shape, fill);
    return {made.id, reinterpret_cast<T*>(made.data), made.size};
  }
};

// ---- Goals

/// What a goal counts, over all launches of one call. "Input" is the largest input array, unless it says bytes.
enum class Measure : std::uint8_t {
  Parallel,       ///< the longest run of instructions in one warp and those that it waits for, summed over launches
  Balanced,       ///< the same, on a lopsided case
  OwnKernels,     ///< launches of kernels from Thrust, CUB or another library
  Coalesced,      ///< global sectors moved / the fewest that could hold each request's bytes, loads or stores if worse
  Reuse,          ///< bytes loaded from global memory / output elements
  ConflictFree,   ///< shared-memory wavefronts / the fewest possible, loads or stores if worse
  FewAtomics,     ///< global atomics / input elements
  WorkEfficient,  ///< active-lane instructions / input elements
  FewPasses,      ///< bytes loaded from global memory / bytes of all inputs
  TensorCores,    ///< multiply-adds done by `mma` / all multiply-adds; the only limit that is a minimum
  Pace,           ///< microseconds that the timing model gives an H100, with the case scaled up to `scaled_to`
  Custom,         ///< what the goal's `custom` says; such a goal needs a `name`
};

/// Gives a count over all launches of one call by its name, such as "global_atomics". The guide to private exercises
/// lists the names.
using Counters = std::function<double(const std::string& name)>;

enum class Bound : std::uint8_t { AtMost, AtLeast };

/// A measure that an exercise defines itself.
struct CustomMeasure {
  std::string unit{};  ///< what the figure is, such as "launches for each step"
  Bound bound = Bound::AtMost;
  std::string explanation{};  ///< shown to whoever misses the goal
  /// A figure that is not finite misses the goal.
  std::function<double(const Counters&)> figure{};
  /// If it is given, a report shows the source line for whose counters this is greatest.
  std::function<double(const Counters&)> line_cost{};
};

struct Goal {
  Measure measure = Measure::Parallel;
  double limit = 0;
  std::string at;  ///< one of the large cases
  /// For Pace: a case that differs from `at` only in sizes along which the work repeats, and that fills a GPU.
  std::string scaled_to{};
  /// In place of the measure's own, for an exercise that uses one measure twice.
  std::string name{};
  CustomMeasure custom{};
};

// ---- The exercise

/// A case is its name: sizes and bare words, with commas between, such as `rows=3,cols=1025,whole`.
/// Each list is in ascending order of work, since the first case that fails is the one reported.
struct Cases {
  /// Must finish. They share one process, and each is called twice, with new values at the same addresses.
  std::vector<std::string> required;
  /// Each has its own process on the emulator, and is reported as not run if it outlasts its instruction budget.
  std::vector<std::string> large;
  /// Too large for the emulator.
  std::vector<std::string> gpu;
  /// Checked on a GPU as well, and the shapes to time. The last is the headline.
  std::vector<std::string> benchmark;
  /// The sizes along which the work only repeats, such as `rows`. Where `pmpp profile` cannot sample a shape, it
  /// shrinks these and runs that whole. If there are none, it shrinks any.
  std::vector<std::string> repeating{};
  /// Required too, and run after those. `pmpp handout` leaves them out, and a student's feedback names none.
  std::vector<std::string> hidden{};
};

/// What the task allows of a size, such as "rows", or of a product of sizes, such as "rows*cols".
struct Limit {
  std::string of;
  Index least = 1;
  Index most = 1;
  Index multiple_of = 1;
};

struct Exercise {
  std::string chapter;     ///< its folder in chapters/, starter/ and solutions/
  int position = 0;        ///< within the chapter, from 1
  std::string summary;     ///< one line for `pmpp list`
  std::string parameters;  ///< of `solve`, as a learner writes them
  Cases cases;
  std::vector<Goal> goals;
  void (*trial)(Trial&) = nullptr;
  /// The float operations of a case, if arithmetic is what limits it. `pmpp bench` then gives TFLOP/s, not GB/s.
  double (*operations)(const Trial&) = nullptr;
  /// False if a right answer may leave part of an input unread, and so beat the time that reading it all would take.
  bool reads_every_input = true;
  /// One for each size, and any for products. `--case` takes other sizes than those of the cases only if there are
  /// some.
  std::vector<Limit> limits{};
  /// For a rule that ties sizes or words together: gives the one that a case breaks, such as "k is at most cols", or
  /// "".
  std::string (*broken_rule)(const Trial&) = nullptr;
};

}  // namespace pmpp

/// What a module exports. The exercise takes its name from the module's file.
extern "C" void pmpp_define(pmpp::Exercise& exercise);
