/// @file
/// The few parts of a Markdown page that the tests check.
#pragma once

#include "tests/support/selection.h"

namespace pmpp::test {

/// A fenced block of code.
struct CodeBlock {
  std::string language;
  std::string line_before;  ///< the line above its opening fence
  std::vector<std::string> lines{};
};

std::vector<CodeBlock> code_blocks(const std::string& page);

/// The cells of each row of the first table under this heading, without the table's header.
std::vector<std::vector<std::string>> table_under(const std::string& page, const std::string& heading);

/// Whether `part` is a run of consecutive lines of `whole`, perhaps with the same indentation taken from each.
bool is_run_of_lines(const std::vector<std::string>& part, const std::vector<std::string>& whole);

/// Each chapter's README.md, in order. If PMPP_ONLY names exercises or PMPP_LESSONS numbers, it is only of those.
std::vector<fs::path> lessons();
/// For a test that compiles much of each: one of every `step`, unless the run is thorough or names its lessons.
std::vector<fs::path> sampled_lessons(std::size_t step, std::size_t turn);

}  // namespace pmpp::test
