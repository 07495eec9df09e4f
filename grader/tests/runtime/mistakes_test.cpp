#include <algorithm>

#include "tests/runtime/support/libraries.h"

namespace pmpp::test {
namespace {

struct Mistake {
  std::string name;
  std::string kind;
  std::string words;
  int line;
};

std::vector<Mistake> mistakes_in(const fs::path& file) {
  std::vector<Mistake> mistakes;
  const std::vector<std::string> lines = split(read_file(file), '\n');
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const std::vector<std::string> parts = split(between(*line + "\n", "// <- ", "\n"), ':');
    if (parts.empty()) continue;
    const auto code =
        std::find_if(line, lines.end(), [](const std::string& one) { return !trim(one).starts_with("//"); });
    mistakes.push_back({parts.at(0), trim(parts.at(1)), trim(parts.at(2)), static_cast<int>(code - lines.begin() + 1)});
  }
  return mistakes;
}

RunResult run_without_leaks(const fs::path& file, const std::vector<std::string>& arguments) {
  RunResult result = run_program({.files = {file}, .arguments = arguments, .timeout = Seconds(120)});
  std::erase_if(result.findings, [](const Finding& finding) { return finding.kind == Kind::Leak; });
  return result;
}

void check_mistakes(const fs::path& file) {
  const std::vector<Mistake> mistakes = mistakes_in(file);
  CHECK(mistakes.size() > 15);
  for (const Mistake& mistake : mistakes) {
    const RunResult right = run_without_leaks(file, {mistake.name});
    const RunResult wrong = run_without_leaks(file, {mistake.name, "wrong"});
    INFO(mistake.name, "\nright: ", report_of(right), "\nwrong: ", report_of(wrong));
    CHECK(right.findings.empty());
    CHECK(right.exit_code == 0);
    CHECK(std::ranges::count(wrong.findings, Severity::Error, &Finding::severity) ==
          (mistake.kind.starts_with("warning") ? 0 : 1));
    CHECK(std::ranges::any_of(wrong.findings, [&](const Finding& finding) {
      std::string text = finding.message + finding.advice + finding.detail;
      for (const Location& place : finding.locations) text += place.note;
      return mistake.kind ==
                 (finding.severity == Severity::Warning ? "warning " : "") + std::string(name_of(finding.kind)) &&
             contains(text, mistake.words) && std::ranges::count(finding.locations, mistake.line, &Location::line) > 0;
    }));
  }
}

}  // namespace

TEST_CASE("each mistake of host code is named on its line, and its twin is clean") {
  check_mistakes(test_file("runtime/host_mistakes.cu"));
}

TEST_CASE("each mistake with arrays, child grids, textures and libraries is named, with advice that fits" *
          needs_libraries()) {
  check_mistakes(test_file("runtime/kernel_mistakes.cu"));
}

}  // namespace pmpp::test
