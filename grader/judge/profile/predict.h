/// @file
/// Predicts the time of a file at one shape. That verifies nothing, so the file should have passed its check.
#pragma once

#include "judge/profile/sampling.h"
#include "timing/prediction.h"

namespace pmpp {

struct CaseRecording {
  std::optional<timing::Recording> recording{};  ///< absent if there can be no prediction
  /// If it could not be sampled, the smaller case that ran whole in its place.
  std::string scaled_from{};
  /// Why it could not be sampled, or not recorded at all: the end of a sentence.
  std::string obstacle{};
};

CaseRecording record_case(const BackendOptions& options, const NamedExercise& exercise, const std::string& name,
                          const emulator::GpuModel& gpu);

struct Forecast {
  std::optional<timing::Prediction> prediction{};
  std::string scaled_from{};  ///< these two as in a CaseRecording
  std::string obstacle{};
  SourceTexts sources{};

  /// Whether a GPU of this capability, such as 90, may run other code than that which was timed.
  bool depends_on_architecture(int capability) const;
};

/// Builds the file, whose `#include` sees its own folder. Throws SetupError, Interrupted, and Cancelled once
/// `cancelled` is set.
Forecast forecast(const SourceFile& file, const NamedExercise& exercise, const std::string& shape,
                  const emulator::GpuModel& gpu, const std::atomic<bool>* cancelled = nullptr);

/// As `timing::predict`, and what is due to the shape of a launch is put down to the line that made it.
timing::Prediction predict_with_lines(const timing::Recording& recording, const emulator::GpuModel& gpu,
                                      SourceMap& sources);

}  // namespace pmpp
