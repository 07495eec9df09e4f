#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "judge/profile/predict.h"
#include "tests/support/corpus.h"
#include "timing/gpus.h"

namespace pmpp::test {
namespace {

/// The model's factors were fitted on the other exercises.
const std::vector<std::string> HELD_OUT = {"grayscale", "transpose", "conv2d",     "histogram",     "row_sum",
                                           "row_max",   "prefixsum", "sort",       "log_softmax",   "softmax_f16",
                                           "welford",   "kl_div",    "ragged_pad", "subrange_equal"};

struct Timed {
  const Specimen* specimen;
  std::string shape;
  double measured;
  double predicted = 0;  ///< stays 0 if there is no prediction, which counts as wrong

  double ratio() const { return predicted / measured; }
};

/// Every `step`th specimen of the held-out exercises, at the headline shape or at the other recorded ones.
std::vector<Timed> predict_held_out(const std::string& gpu_name, bool at_headline, std::size_t step = 1) {
  static const std::vector<Specimen> specimens = timed_specimens();
  std::vector<Timed> all;
  std::size_t seen = 0;
  for (const Specimen& specimen : specimens) {
    const NamedExercise& one = exercise_of(specimen.file);
    if (std::ranges::count(HELD_OUT, one.name) == 0 || seen++ % step != 0) continue;
    for (const auto& [shape, time] : recorded_times(specimen, gpu_name)) {
      if ((shape == one.cases.benchmark.back()) == at_headline) all.push_back({&specimen, shape, time});
    }
  }
  std::vector<Timed*> each;
  each.reserve(all.size());
  for (Timed& timed : all) each.push_back(&timed);
  const timing::GpuModel gpu = timing::gpu_named(gpu_name);
  on_all_cores(each, [&](Timed* timed) {
    const Forecast made = forecast(timed->specimen->source(), exercise_of(timed->specimen->file), timed->shape, gpu);
    if (made.prediction) timed->predicted = made.prediction->microseconds;
  });
  return all;
}

struct Accuracy {
  double median_error;
  double near;      ///< the share within a factor of 1.6
  double in_order;  ///< of the pairs at one shape of one exercise whose times differ by 1.3 times or more
};

double share_in_order(const std::vector<Timed>& all) {
  double pairs = 0;
  double right = 0;
  for (const Timed& slow : all) {
    for (const Timed& fast : all) {
      if (slow.measured < 1.3 * fast.measured || slow.shape != fast.shape ||
          &exercise_of(slow.specimen->file) != &exercise_of(fast.specimen->file))
        continue;
      ++pairs;
      right += fast.predicted > 0 && slow.predicted > fast.predicted ? 1 : 0;
    }
  }
  return right / pairs;
}

Accuracy accuracy_of(std::vector<Timed> all) {
  const auto error = [](const Timed& one) { return std::abs(one.ratio() - 1); };
  std::ranges::sort(all, {}, error);
  const auto near =
      std::ranges::count_if(all, [](const Timed& one) { return one.ratio() >= 1 / 1.6 && one.ratio() <= 1.6; });
  const Accuracy found{error(all[all.size() / 2]), static_cast<double>(near) / static_cast<double>(all.size()),
                       share_in_order(all)};
  MESSAGE(fmt::format("{} times: median error {:.1f} %, {:.1f} % within a factor of 1.6, {:.1f} % of pairs in order",
                      all.size(), 100 * found.median_error, 100 * found.near, 100 * found.in_order));
  return found;
}

}  // namespace

// So few kernels cannot fix the share of outliers, which the full suite holds.
TEST_CASE("a sample of the kernels that were left out of fitting is predicted near the times that an H100 took") {
  const Accuracy found = accuracy_of(predict_held_out("h100", true, 7));
  CHECK(found.median_error <= 0.2);
  CHECK(found.in_order >= 0.95);
}

TEST_CASE("all the kernels that were left out of fitting are predicted near the times that an H100 took" *
          in_full_suite()) {
  for (const bool at_headline : {true, false}) {
    const Accuracy found = accuracy_of(predict_held_out("h100", at_headline));
    CHECK(found.median_error <= 0.2);
    CHECK(found.near >= 0.9);
    CHECK(found.in_order >= 0.95);
  }
}

TEST_CASE("published figures alone carry the model over to an H200" * in_full_suite()) {
  CHECK(accuracy_of(predict_held_out("h200", true)).median_error <= 0.25);
}

TEST_CASE("a case that runs whole has the grid that its host code gives the modelled GPU") {
  const NamedExercise& one = exercise("histogram");
  const Forecast made =
      forecast(read_source(one.solution(".tuned")), one, one.cases.benchmark.back(), timing::goal_gpu());
  CHECK(made.prediction.value().kernels.at(0).grid.count() == 132);
}

TEST_CASE("the tuned sort keeps within a T4's shared memory" * in_full_suite()) {
  const NamedExercise& one = exercise("sort");
  const Forecast made =
      forecast(read_source(one.solution(".tuned")), one, one.cases.benchmark.back(), timing::gpu_named("t4"));
  CHECK_MESSAGE(made.prediction.has_value(), made.obstacle);
}

TEST_CASE("a test of the architecture matters only to a GPU on the other side of it from the emulator") {
  const auto depends = [](const std::string& text, int capability) {
    return Forecast{.sources = {{"a.cu", text}}}.depends_on_architecture(capability);
  };
  const std::string for_turing = "#if __CUDA_ARCH__ >= 800\n#endif\n#if __CUDA_ARCH__ < 800\n";
  CHECK(depends(for_turing, 75));
  CHECK_FALSE(depends(for_turing, 90));
  CHECK(depends(for_turing + "#if __CUDA_ARCH__ >= 900\n", 90));
  CHECK_FALSE(depends("#if __CUDA_ARCH__ >= 900\n", 89));
  for (const char* text : {"#if __CUDA_ARCH__ > 800", "#if __CUDA_ARCH__ >= LEAST", "#if 900 == __CUDA_ARCH__"}) {
    CHECK(depends(text, 90));
    CHECK_FALSE(depends(text, 80));
  }
}

TEST_CASE("a grid that is sized by a fetched count keeps its cap when a case is scaled up") {
  const Specimen& capped = specimen_named("ragged_pad.search_per_slot.cu BLOCKS=32 THREADS=256 SWAPPED=0");
  const NamedExercise& one = exercise_of(capped.file);
  const std::string& shape = one.cases.benchmark.back();
  CHECK(forecast(capped.source(), one, shape, timing::goal_gpu()).prediction.value().microseconds ==
        doctest::Approx(recorded_times(capped).at(shape)).epsilon(0.3));
}

TEST_CASE("blocks that pass one gate, or look back past each other, are no chain") {
  for (const char* name : {"vectorsum", "histogram", "prefixsum"}) {
    const NamedExercise& one = exercise(name);
    timing::Prediction prediction =
        forecast(read_source(one.solution(".tuned")), one, one.cases.benchmark.back(), timing::goal_gpu())
            .prediction.value();
    CHECK_MESSAGE(prediction.causes[timing::Limiter::SerialChain].time < prediction.microseconds / 10, one.name);
  }
}

}  // namespace pmpp::test
