#include "classroom/score.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "classroom/prediction.h"
#include "classroom/words.h"
#include "judge/catalog/case_name.h"
#include "judge/goals.h"
#include "report/text.h"

namespace pmpp::classroom {
namespace {

using Days = std::chrono::duration<double, std::chrono::days::period>;

std::string failure_text(const Record& record) {
  return fmt::format("fails {}({})", record.hidden_failure.empty() ? "" : "a hidden case ", record.kind);
}

/// Its share is of the points for speed.
Score score_prediction(const Scheme& scheme, const Record& timing) {
  if (!timing.predicted_microseconds) return {std::nullopt, timing.message};
  // A prediction verifies nothing, and a file could leave out its work at sizes that no case has.
  if (*timing.predicted_microseconds * PREDICTION_ERROR < scheme.yardstick.least)
    return {std::nullopt, "its predicted time is less than the GPU allows, so it may leave out work at large sizes"};
  const std::vector<double>& bands = scheme.speed_bands;
  const double ratio = *timing.predicted_microseconds / scheme.yardstick.reference;
  const auto band = std::ranges::lower_bound(bands, ratio);
  const double share = static_cast<double>(bands.end() - band) / static_cast<double>(bands.size());
  return {share,
          fmt::format("its predicted time of {} µs is {:.2f} times the reference's, and {} {:g} times earns {} % "
                      "of the points for speed",
                      figure_text(*timing.predicted_microseconds), ratio, share > 0 ? "up to" : "over",
                      share > 0 ? *band : bands.back(), std::round(100 * share))};
}

Score score_failure(const Record& record, const Scheme& scheme) {
  // Code that does the work on the CPU passes every case, and is no part of an answer.
  const double credit = record.kind == name_of(Kind::NoKernel) ? 0 : scheme.partial_credit * record.share_of_cases;
  const std::string partly = fmt::format(", after {:.0f} % of the cases", 100 * record.share_of_cases);
  return {credit * scheme.correctness / scheme.points(), failure_text(record) + (credit > 0 ? partly : "")};
}

Score score_pass(const Record& record, const Scheme& scheme, const Record& timing) {
  int goals = 0;
  int met = 0;
  for (const auto& [name, is_met] : record.goals) {
    if (scheme.goals == 0 || (scheme.libraries == true && name == name_of(Measure::OwnKernels))) continue;
    if (!is_met) return {std::nullopt, "passes, but its goals could not be measured"};
    ++goals;
    met += *is_met ? 1 : 0;
  }
  double points = scheme.correctness + (goals > 0 ? scheme.goals * met / goals : scheme.goals);
  std::string reason = goals > 0 ? fmt::format("passes, and meets {} of {} goals", met, goals) : "passes";
  if (scheme.speed > 0 && !scheme.speed_gpu.empty()) {
    const Score speed = score_prediction(scheme, timing);
    if (!speed.share) return {std::nullopt, "passes, but " + speed.reason};
    points += scheme.speed * *speed.share;
    reason += "; " + speed.reason;
  } else if (scheme.speed > 0) {
    if (!timing.speed) return {std::nullopt, "passes, but " + timing.message};
    const double ratio = timing.speed->tuned_microseconds / timing.speed->microseconds;
    points += scheme.speed * std::min(1.0, ratio / scheme.speed_target);
    reason += fmt::format("; at {} it runs at {:.1f} % of the tuned solution's speed, where {:g} % earns every point",
                          spaced_case(timing.speed->shape), 100 * ratio, 100 * scheme.speed_target);
  }
  return {points / scheme.points(), reason};
}

bool breaks_the_ban_on_libraries(const Record& record, const Scheme& scheme) {
  return record.uses_library && scheme.libraries == false;
}

}  // namespace

bool earns_a_pass(const Record& record, const Scheme& scheme) {
  return record.verdict == Verdict::Pass && !record.on_gpu_alone && !breaks_the_ban_on_libraries(record, scheme);
}

bool may_be_a_near_miss(const Record& record, const Scheme& scheme) {
  return scheme.near_miss * scheme.correctness * scheme.weight > 0 && record.verdict == Verdict::Fail &&
         record.kind != name_of(Kind::CompileError) && record.kind != name_of(Kind::NoKernel) &&
         !breaks_the_ban_on_libraries(record, scheme);
}

Score score_near_miss(const Record& record, const Scheme& scheme, const Closeness& starter, const Closeness& file) {
  // In whole per cent, so that a student can follow the sum.
  const double right = std::round(100 * file.right);
  const double gain = std::round(100 * gain_over(starter, file));
  if (right == 0) return {0, failure_text(record) + ", and next to none of its output is right"};
  const double most = scheme.near_miss * scheme.correctness / scheme.points();
  const char* discount =
      starter.faults.empty() ? "less what the starter had right" : "given how many of the starter's faults are left";
  return {
      most * gain / 100,
      fmt::format("{}. With races and stray accesses overlooked, {} % of its output is right. {} earns {} % of what a "
                  "file that fails can get, which is {} % of the exercise",
                  failure_text(record), right, gain == right ? "That" : fmt::format("That, {},", discount), gain,
                  mark_text(100 * most))};
}

Score score_record(const Record& record, const Scheme& scheme, const Record& timing) {
  if (record.on_gpu_alone) {
    return {std::nullopt,
            "its values were right on a GPU, but the emulator cannot run it, so nothing looked for races or for work "
            "done on the CPU" +
                (record.message.empty() ? "" : ": " + record.message)};
  }
  if (record.verdict == Verdict::Unsupported) return {std::nullopt, "unsupported: " + record.message};
  if (breaks_the_ban_on_libraries(record, scheme)) return {0, "uses a library's kernels, which is not allowed here"};
  return record.verdict == Verdict::Pass ? score_pass(record, scheme, timing) : score_failure(record, scheme);
}

std::optional<Time> deadline_of(const Student& student, const StudentRule& rule, const std::optional<Time>& due) {
  if (!due) return student.own_deadline;
  const auto extension = std::chrono::round<std::chrono::seconds>(Days(rule.extension_days));
  return std::max(std::optional(*due + extension), student.own_deadline);
}

int days_late(const Student& student, const StudentRule& rule, const LatePolicy& late) {
  const std::optional<Time> handed_in = rule.handed_in ? rule.handed_in : student.handed_in;
  if (!handed_in || !late.due)
    return rule.extension_days > 0 ? 0 : student.days_late.value_or(student.flagged_late ? 1 : 0);
  const Days over = *handed_in - *deadline_of(student, rule, late.due) - Seconds(late.grace_minutes * 60);
  return static_cast<int>(std::ceil(std::max(over.count(), 0.0)));
}

}  // namespace pmpp::classroom
