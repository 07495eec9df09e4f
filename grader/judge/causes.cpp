#include "judge/causes.h"

#include <fmt/format.h>

#include <algorithm>

#include "emulator/checks/race.h"
#include "judge/schedule.h"

namespace pmpp {
namespace {

/// In a smaller input, the block totals that the host may add up can come to more than a quarter.
constexpr std::uint64_t SMALLEST_JUDGED_INPUT = 16 << 10;

bool names_a_faulty_line(const Finding& finding) {
  constexpr std::array KINDS = {Kind::OutOfBounds, Kind::Misaligned,        Kind::UseAfterFree, Kind::Uninitialized,
                                Kind::Race,        Kind::BarrierDivergence, Kind::BadWarpMask};
  return finding.fails() && !finding.locations.empty() && std::ranges::count(KINDS, finding.kind) > 0;
}

}  // namespace

void require_a_kernel(std::vector<Outcome>& outcomes) {
  const auto size = [](const Outcome& one) { return one.status == CaseStatus::Passed ? one.input_bytes : 0; };
  const auto largest = std::ranges::max_element(outcomes, {}, size);
  if (largest == outcomes.end() || size(*largest) == 0) return;
  std::string message;
  if (largest->input_bytes >= SMALLEST_JUDGED_INPUT && largest->bytes_to_host > largest->input_bytes / 4) {
    message = fmt::format("the host fetches {} bytes from the GPU, for an input of {}", largest->bytes_to_host,
                          largest->input_bytes);
  }
  // A copy can be the whole answer to one tiny case, but not to all of them.
  const bool read_elsewhere = largest->input_bytes < SMALLEST_JUDGED_INPUT &&
                              (outcomes.size() == 1 || std::ranges::any_of(outcomes, &Outcome::kernel_read_input));
  if (!largest->kernel_read_input && !read_elsewhere) message = "no kernel reads the input";
  if (message.empty()) return;
  largest->status = CaseStatus::Failed;
  largest->findings.insert(largest->findings.begin(),
                           {.kind = Kind::NoKernel,
                            .message = "the values are right, but " + message,
                            .advice = "The work must be done by kernels. The host may fetch up to a quarter of the "
                                      "input's size, such as block totals."});
  outcomes.erase(largest + 1, outcomes.end());
}

std::optional<Outcome> look_without_optimiser(const BackendOptions& backend, const TrialOptions& trial,
                                              const std::vector<std::string>& names) {
  Recipe recipe = backend.build.recipe;
  recipe.debug = true;
  const std::unique_ptr<Build> debug = build(std::move(recipe));
  if (debug->failure) return std::nullopt;
  debug->notes.registers = backend.build.notes.registers;
  SourceMap sources(*debug);
  std::vector<Outcome> outcomes = emulate_cases({*debug, sources, backend.timeout}, trial, names);
  std::erase_if(outcomes.back().findings, std::not_fn(names_a_faulty_line));
  return outcomes.back().findings.empty() ? std::nullopt : std::optional(std::move(outcomes.back()));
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
  const auto repeats_a_block = [](const Finding& finding) {
    return finding.message.starts_with(emulator::BLOCKS_STORE_THE_SAME);
  };
  if (symptom.kind == Kind::UnwrittenOutput && std::ranges::any_of(failed.findings, repeats_a_block)) {
    symptom.advice = "Different blocks write the same elements, and leave the others out. Does the index use blockIdx?";
    return;
  }
  // A library takes long to compile, and is not where the fault is.
  if (failed.profile.library_launches > 0) return;
  if (const auto found = look_without_optimiser(backend, trial, {failed.name})) {
    failed.findings.insert(failed.findings.begin(), found->findings.begin(), found->findings.end());
  }
}

}  // namespace pmpp
