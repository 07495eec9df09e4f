// A lesson leaves its exercises to the reader, and answers its own questions.
#include <algorithm>
#include <regex>
#include <set>

#include "tests/workbook/support/markdown.h"

namespace pmpp::test {
namespace {

using Statements = std::set<std::string>;

/// The lines that do something, without comments and spaces.
Statements statements_of(const std::vector<std::string>& lines) {
  Statements statements;
  for (const std::string& line : lines) {
    const std::string code = replace_all(line.substr(0, line.find("//")), " ", "");
    if (code.find_first_of("(=") != std::string::npos && !code.starts_with("constexpr")) statements.insert(code);
  }
  return statements;
}

Statements longest_kernel(const std::string& source) {
  Statements longest;
  for (auto at = source.find("__global__"); at != std::string::npos; at = source.find("__global__", at + 1)) {
    const std::size_t body = source.find("{\n", at);
    const Statements kernel = statements_of(split(source.substr(body, source.find("\n}\n", at) - body), '\n'));
    if (kernel.size() > longest.size()) longest = kernel;
  }
  return longest;
}

Statements shown_in(const std::string& page) {
  Statements shown;
  for (const CodeBlock& block : code_blocks(page)) shown.merge(statements_of(block.lines));
  return shown;
}

double share_shown(const Statements& statements, const Statements& shown) {
  const auto count = std::ranges::count_if(statements, [&](const std::string& one) { return shown.contains(one); });
  return static_cast<double>(count) / static_cast<double>(statements.size());
}

}  // namespace

TEST_CASE("a quotation gives a kernel away whatever its comments and indentation") {
  const std::string source = "__global__ void f(int* a) {\n  int i = g();  // Why.\n  a[i] = 1;\n}\n";
  CHECK(share_shown(longest_kernel(source), shown_in("```cuda\nint i = g();\na[i] = 1; // So.\n```\n")) == 1);
  CHECK(share_shown(longest_kernel(source), shown_in("```cuda\nint i = g();\na[i] = 2;\n```\na[i] = 1;\n")) == 0.5);
}

TEST_CASE("no lesson holds the longest kernel of one of its references, or over half of the reference's statements") {
  for (const fs::path& lesson : lessons()) {
    for (const NamedExercise& one : catalog().all()) {
      if (one.task().parent_path() != lesson.parent_path()) continue;
      INFO(one.name);
      const Statements shown = shown_in(read_file(lesson) + read_file(one.task()));
      const std::string reference = read_file(one.solution());
      CHECK(share_shown(longest_kernel(reference), shown) < 1);
      CHECK(share_shown(statements_of(split(reference, '\n')), shown) <= 0.5);
    }
  }
}

TEST_CASE("every question of a lesson has a folded answer") {
  for (const fs::path& lesson : lessons()) {
    INFO(lesson.string());
    const std::string section = between(read_file(lesson), "\n## Questions\n", "\n## ");
    const std::regex number(R"(\n\*\*\d+\.\*\* )");
    std::vector<std::string> questions(std::sregex_token_iterator(section.begin(), section.end(), number, -1), {});
    CHECK(questions.size() > 3);
    // The first is what comes before the questions.
    for (std::size_t i = 1; i < questions.size(); ++i)
      CHECK_MESSAGE(!trim(between(questions[i], "<details><summary>Answer</summary>", "</details>")).empty(), i);
  }
}

}  // namespace pmpp::test
