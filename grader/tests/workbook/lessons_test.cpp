#include <sys/wait.h>

#include <algorithm>

#include "tests/workbook/support/markdown.h"

namespace pmpp::test {
namespace {

Finished run_in_workbook(const std::vector<std::string>& arguments) {
  return run_pmpp(arguments, {.arguments = {}, .folder = workbook_folder(), .variables = {{"NO_COLOR", "1"}}});
}

}  // namespace

TEST_CASE("a quotation matches only whole, consecutive lines") {
  const std::vector<std::string> file = {"void f() {", "  int a;", "", "  if (a)", "    g();", "}"};
  CHECK(is_run_of_lines({"int a;", "", "if (a)", "  g();"}, file));
  CHECK_FALSE(is_run_of_lines({"int a;", "if (a)"}, file));
  CHECK_FALSE(is_run_of_lines({"if (a)", "g();"}, file));
  CHECK_FALSE(is_run_of_lines({"a;"}, file));
  CHECK_FALSE(is_run_of_lines({}, file));
}

TEST_CASE("all the CUDA and Python in a lesson comes from the file that it names") {
  for (const fs::path& lesson : lessons()) {
    for (const CodeBlock& block : code_blocks(read_file(lesson))) {
      if (block.language != "cuda" && block.language != "python") continue;
      INFO(lesson.string(), ": ", block.line_before, "\n", block.lines.at(0));
      const fs::path source = workbook_folder() / between(block.line_before, "<!-- from ", " -->");
      CHECK((fs::is_regular_file(source) && is_run_of_lines(block.lines, split(read_file(source), '\n'))));
    }
  }
}

TEST_CASE("every lesson has a diagram") {
  for (const fs::path& lesson : lessons()) {
    INFO(lesson.string());
    CHECK(contains(read_file(lesson), ".svg)"));
  }
}

TEST_CASE("every program beside a lesson runs with no finding, or with the one that its first line expects") {
  std::vector<fs::path> programs = files_in(workbook_folder() / "chapters", ".cu");
  std::erase_if(programs, [chosen = sampled_lessons(4, 1)](const fs::path& file) {
    return !contains(read_file(file), "int main(") || std::ranges::count(chosen, file.parent_path() / "README.md") == 0;
  });
  CHECK((!programs.empty() || is_thorough()));
  on_all_cores(programs, [](const fs::path& program) {
    const Finished finished = run_in_workbook({"run", program});
    INFO(program.string(), "\n", finished.output);
    if (const std::string text = read_file(program); text.starts_with("// expect: ")) {
      CHECK(WEXITSTATUS(finished.status) == 1);
      CHECK(contains(finished.output, between(text, "// expect: ", "\n") + ": "));
      return;
    }
    CHECK(finished.status == 0);
    CHECK_FALSE(contains(finished.output, "(warning)"));
  });
}

TEST_CASE("what a lesson shows in a terminal is what the command prints") {
  std::vector<CodeBlock> sessions;
  for (const fs::path& lesson : lessons()) {
    for (const CodeBlock& block : code_blocks(read_file(lesson))) {
      if (block.language == "console") sessions.push_back(block);
    }
  }
  CHECK((!sessions.empty() || is_thorough()));
  on_all_cores(sessions, [](const CodeBlock& session) {
    const std::string command = session.lines.at(0);
    const Finished finished = run_in_workbook(split(between(command + "\n", "pmpp ", "\n"), ' '));
    INFO(command, "\n", finished.output);
    CHECK(is_run_of_lines({session.lines.begin() + 1, session.lines.end()}, split(finished.output, '\n')));
  });
}

}  // namespace pmpp::test
