#include "report/trace.h"

#include "base/errors.h"
#include "base/text.h"
#include "cli/learner.h"
#include "course/targets.h"

namespace pmpp::cli {
namespace {

/// A submission has a `solve`, and may have a `main` as well if it is named after its exercise.
bool names_a_program(const TraceArguments& arguments, const Catalog& catalog) {
  if (arguments.targets.empty() || !arguments.exercise.empty()) return false;
  const fs::path file = here_or_in_workbook(arguments.targets[0]);
  if (!fs::is_regular_file(file)) return false;
  const std::string text = read_source(file).text;
  const std::string name = file.filename();
  return !contains(text, "solve") ||
         (contains(text, "main(") && catalog.find(name.substr(0, name.find('.'))) == nullptr);
}

Trace trace_of(const TraceArguments& arguments, const Focus& focus) {
  const Study study = open_study();
  StatusLine status;
  if (names_a_program(arguments, study.catalog)) {
    if (!arguments.only_case.empty() || arguments.seed)
      throw SetupError("a program with a main has no cases and no seed. Whatever follows -- is passed to it.");
    RunOptions program = arguments.program;
    for (const std::string& file : arguments.targets) program.files.push_back(here_or_in_workbook(file));
    status.show("compiling");
    program.on_start = [&] { status.show(""); };
    return trace(program, focus);
  }
  const std::vector<FileToCheck> files = files_to_profile(study, arguments);
  if (files.size() != 1) throw SetupError("trace follows one file, and that names " + count_of(files.size(), "file"));
  const CheckOptions options = options_for(arguments);
  status.show("tracing " + files[0].exercise.name);
  return trace(files[0].source, files[0].exercise, options.only_case, options.seed, focus);
}

}  // namespace

int trace_command(const TraceArguments& arguments) {
  require_room_for_report(arguments.replay);
  Focus focus = arguments.focus;
  focus.with_others = !arguments.replay.empty();
  const Trace made = trace_of(arguments, focus);
  if (focus.with_others) write_file(arguments.replay, replay_bytes(made));
  print(arguments.json ? trace_json(made) : trace_text(made, palette_for(stdout)));
  return exit_code_for(std::array{verdict_of(made.findings)}, std::identity());
}

}  // namespace pmpp::cli
