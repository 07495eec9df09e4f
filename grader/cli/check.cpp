#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "judge/installation.h"
#include "judge/system/text.h"
#include "judge/targets.h"
#include "report/json.h"
#include "report/junit.h"

namespace pmpp::cli {
namespace {

/// Each case that is being emulated holds its own arrays, so memory grows with their number.
constexpr int MAX_JOBS = 3;

/// The start of the command that checks this target alone.
std::string command_for(const Target& target, const CheckArguments& arguments, const fs::path& workspace) {
  const bool is_starter = shown_path(target.file) == shown_path(workspace / target.exercise->starter());
  return fmt::format("{} check {}{}", program_name(), is_starter ? target.exercise->name : shell_word(target.file),
                     is_starter || arguments.exercise.empty() ? "" : " --exercise " + target.exercise->name);
}

}  // namespace

int check_command(const CheckArguments& arguments) {
  const Catalog catalog = load_catalog();
  const fs::path& workspace = workbook_folder();
  const NamedExercise* chosen = arguments.exercise.empty() ? nullptr : &exercise_named(catalog, arguments.exercise);
  std::vector<std::pair<Target, SourceFile>> submissions;
  const std::string usual = chosen != nullptr ? chosen->name : catalog.all().front().name;
  for (const std::string& word : arguments.targets.empty() ? std::vector{usual} : arguments.targets) {
    for (const Target& target : find_targets(catalog, word, chosen, workspace))
      submissions.emplace_back(target, read_source(target.file));
  }

  CheckOptions options{.device = arguments.device,
                       .seed = arguments.seed.value_or(random_seed()),
                       .only_case = replace_all(arguments.only_case, " ", ""),
                       .timeout = arguments.timeout,
                       .jobs = std::min(core_count(), MAX_JOBS)};
  const Palette palette = palette_for(stdout);
  std::vector<Result> results;
  for (const auto& [target, source] : submissions) {
    StatusLine status;
    options.progress = [&, name = target.exercise->name](const std::string& doing) {
      status.show(name + ": " + doing);
    };
    results.push_back(check(source, *target.exercise, options));
    status.show("");
    if (arguments.json) continue;
    if (submissions.size() > 1) print(palette.dim(printable(target.file.string())) + "\n");
    print(result_text(results.back(), command_for(target, arguments, workspace), palette) +
          (submissions.size() > 1 ? "\n" : ""));
  }

  const auto count = [&](Verdict verdict) { return std::ranges::count(results, verdict, &Result::verdict); };
  if (arguments.json) {
    print(results_json(results));
  } else if (results.size() > 1) {
    print(fmt::format("{} passed, {} failed, {} unsupported\n", count(Verdict::Pass), count(Verdict::Fail),
                      count(Verdict::Unsupported)));
  }
  if (!arguments.junit.empty()) write_file(arguments.junit, junit_xml({{"pmpp", results}}));
  return count(Verdict::Fail) > 0 ? FAILED : count(Verdict::Unsupported) > 0 ? UNSUPPORTED : PASSED;
}

}  // namespace pmpp::cli
