#include "judge/causes.h"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/flow/tracker.h"
#include "judge/explain/story.h"
#include "judge/schedule.h"

namespace pmpp {
namespace {

bool names_a_faulty_line(const Finding& finding) {
  constexpr std::array KINDS = {Kind::OutOfBounds, Kind::Misaligned,        Kind::UseAfterFree, Kind::Uninitialized,
                                Kind::Race,        Kind::BarrierDivergence, Kind::BadWarpMask};
  return finding.fails() && !finding.locations.empty() && std::ranges::count(KINDS, finding.kind) > 0;
}

/// Null if the file does not build like that.
std::unique_ptr<Build> build_without_optimiser(const Build& optimised) {
  Recipe recipe = optimised.recipe;
  recipe.debug = true;
  std::unique_ptr<Build> debug = build(std::move(recipe));
  if (debug->failure) return nullptr;
  debug->notes.registers = optimised.notes.registers;
  return debug;
}

struct Retrial {
  std::vector<Finding> findings;
  std::optional<inspect::Provenance> provenance{};  ///< if the same element is the first that is wrong
};

Retrial try_again(BackendOptions backend, const TrialOptions& trial, const Outcome& failed) {
  inspect::Tracker tracker(!backend.build.recipe.debug);
  if (failed.wrong) backend.inspector = &tracker;
  const std::unique_ptr<Backend> device = emulator_backend(backend);
  Outcome again = run_case(*device, trial, failed.name);
  if (!failed.wrong || again.wrong != failed.wrong || again.call != failed.call) return {std::move(again.findings)};
  return {std::move(again.findings), tracker.provenance_of(failed.wrong->array, failed.wrong->index)};
}

bool has_passed(const Outcome& outcome) { return outcome.status == CaseStatus::Passed; }

}  // namespace

std::optional<Outcome> look_without_optimiser(const BackendOptions& backend, const TrialOptions& trial,
                                              const std::vector<std::string>& names) {
  const std::unique_ptr<Build> debug = build_without_optimiser(backend.build);
  if (!debug) return std::nullopt;
  SourceMap sources(*debug);
  std::vector<Outcome> outcomes = emulate_cases({*debug, sources, backend.timeout}, trial, names);
  std::erase_if(outcomes.back().findings, std::not_fn(names_a_faulty_line));
  return outcomes.back().findings.empty() ? std::nullopt : std::optional(std::move(outcomes.back()));
}

std::optional<std::vector<Outcome>> retry_without_moved_code(const Outcome& failed, BackendOptions& backend,
                                                             const TrialOptions& trial,
                                                             const std::vector<std::string>& names, int jobs) {
  const auto is_certain = [](const Finding& one) { return one.fails() && one.sign != Sign::MovedByTheCompiler; };
  if (std::ranges::any_of(failed.findings, is_certain)) return std::nullopt;
  const std::unique_ptr<Build> debug = build_without_optimiser(backend.build);
  if (!debug) return std::nullopt;
  SourceMap sources(*debug);
  const BackendOptions plain{
      .build = *debug, .sources = sources, .timeout = backend.timeout, .patience = PATIENCE_WITHOUT_OPTIMISER};
  if (!has_passed(emulate_cases(plain, trial, {failed.name}).back())) return std::nullopt;

  backend.overlooks_moved_code = true;
  std::vector<Outcome> outcomes = emulate_cases(backend, trial, names, jobs);
  if (outcomes.back().status == CaseStatus::Failed) return outcomes;
  std::vector<std::string> passed;
  for (const Outcome& outcome : outcomes) {
    if (has_passed(outcome)) passed.push_back(outcome.name);
  }
  std::vector<Outcome> confirmed = emulate_cases(plain, trial, passed, jobs);
  if (std::ranges::all_of(confirmed, has_passed)) return outcomes;
  // What cannot be cleared stands.
  backend.overlooks_moved_code = false;
  if (std::ranges::none_of(confirmed.back().findings, names_a_faulty_line)) return std::nullopt;
  return confirmed;
}

void explain_wrong_output(Outcome& failed, const BackendOptions& backend, const TrialOptions& trial) {
  Finding& symptom = failed.findings.front();
  if (symptom.kind != Kind::WrongResult && symptom.kind != Kind::UnwrittenOutput) return;
  if (failed.profile.launch_count == 0) {
    if (symptom.kind != Kind::UnwrittenOutput) return;
    symptom.message += ", because solve launches no kernel";
    symptom.advice = "Begin in solve: launch a kernel, as in kernel<<<blocks, threads>>>(...), and fill in each TODO.";
    return;
  }
  const auto repeats_a_block = [](const Finding& finding) { return finding.sign == Sign::BlocksStoreTheSame; };
  if (symptom.kind == Kind::UnwrittenOutput && std::ranges::any_of(failed.findings, repeats_a_block)) {
    symptom.advice = "Different blocks write the same elements, and leave the others out. Does the index use blockIdx?";
    return;
  }
  // A library takes long to compile, and is not where the fault is.
  if (failed.profile.library_launches > 0) return;
  if (const std::unique_ptr<Build> debug = build_without_optimiser(backend.build)) {
    SourceMap sources(*debug);
    Retrial plain = try_again({*debug, sources, backend.timeout}, trial, failed);
    std::erase_if(plain.findings, std::not_fn(names_a_faulty_line));
    if (plain.findings.empty() && plain.provenance) return tell_story(*plain.provenance, failed, trial);
    failed.findings.insert(failed.findings.begin(), plain.findings.begin(), plain.findings.end());
    if (!plain.findings.empty()) return;
  }
  // Unoptimised code rounds differently, and may take too many steps to follow.
  if (!failed.wrong) return;
  if (const auto provenance = try_again(backend, trial, failed).provenance) tell_story(*provenance, failed, trial);
}

}  // namespace pmpp
