#include <sys/wait.h>

#include "base/errors.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "course/targets.h"
#include "judge/compile/nvcc.h"
#include "report/html/page.h"
#include "report/json.h"

namespace pmpp::cli {

int run_command(const RunArguments& arguments) {
  require_room_for_report(arguments.report);
  require_room_for_report(arguments.html);
  StatusLine status;
  status.show("compiling");
  RunOptions options = arguments.options;
  for (fs::path& file : options.files) file = here_or_in_workbook(file);
  options.on_start = [&] { status.show(""); };
  options.progress = [&](const std::string& text) { status.show_after_cursor(text); };
  const RunResult result = run_program(options);
  status.show_after_cursor("");
  print(run_text(result, palette_for(stderr)), stderr);
  if (!arguments.report.empty()) write_file(arguments.report, run_json(result));
  if (!arguments.html.empty()) {
    const std::string name = options.files.front().filename();
    write_file(arguments.html, html_page(name, run_section(result, name)));
  }
  if (result.interrupted_by != 0) throw Interrupted{result.interrupted_by};
  const Verdict verdict = verdict_of(result.findings);
  return verdict == Verdict::Fail          ? FAILED
         : verdict == Verdict::Unsupported ? UNSUPPORTED
                                           : result.exit_code.value_or(FAILED);
}

int nvcc_command(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"--print-path"}) {
    print(stand_in_path().string() + "\n");
    return PASSED;
  }
  Process compiler({.arguments = nvcc_for_emulator(words), .interactive = true});
  const int status = compiler.wait_for(Seconds(1e9)).value_or(-1);
  return WIFEXITED(status) ? WEXITSTATUS(status) : BAD_SETUP;
}

}  // namespace pmpp::cli
