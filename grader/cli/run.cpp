#include "cli/commands.h"
#include "cli/terminal.h"
#include "report/json.h"

namespace pmpp::cli {

int run_command(const RunArguments& arguments) {
  StatusLine status;
  status.show("compiling");
  RunOptions options = arguments.options;
  options.on_start = [&] { status.show(""); };
  const RunResult result = run_program(options);
  print(run_text(result, palette_for(stderr)), stderr);
  if (!arguments.report.empty()) write_file(arguments.report, run_json(result));
  const Verdict verdict = verdict_of(result.findings);
  return verdict == Verdict::Fail          ? FAILED
         : verdict == Verdict::Unsupported ? UNSUPPORTED
                                           : result.exit_code.value_or(FAILED);
}

}  // namespace pmpp::cli
