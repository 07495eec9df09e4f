#include "tests/workbook/support/markdown.h"

#include <algorithm>

namespace pmpp::test {

std::vector<CodeBlock> code_blocks(const std::string& page) {
  std::vector<CodeBlock> blocks;
  std::string previous;
  bool inside = false;
  for (const std::string& line : split(page, '\n')) {
    if (line.starts_with("```")) {
      if (!inside) blocks.push_back({line.substr(3), previous});
      inside = !inside;
    } else if (inside) {
      blocks.back().lines.push_back(line);
    }
    previous = line;
  }
  return blocks;
}

std::vector<std::vector<std::string>> table_under(const std::string& page, const std::string& heading) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(between(page + "\n#", "# " + heading + "\n", "\n#"), '\n')) {
    if (!line.starts_with('|') && !rows.empty()) break;
    if (!line.starts_with('|')) continue;
    rows.push_back(split(line.substr(1), '|'));
    for (std::string& cell : rows.back()) cell = trim(cell);
  }
  rows.erase(rows.begin(), rows.begin() + std::min<Index>(2, std::ssize(rows)));
  return rows;
}

bool is_run_of_lines(const std::vector<std::string>& part, const std::vector<std::string>& whole) {
  for (std::size_t start = 0; !part.empty() && start + part.size() <= whole.size(); ++start) {
    if (!whole[start].ends_with(part[0])) continue;
    const std::string indentation(whole[start].size() - part[0].size(), ' ');
    const auto same = [&](const std::string& a, const std::string& b) {
      return (a.empty() ? a : indentation + a) == b;
    };
    if (std::equal(part.begin(), part.end(), whole.begin() + static_cast<Index>(start), same)) return true;
  }
  return false;
}

std::vector<fs::path> lessons() {
  std::vector<fs::path> pages = files_in(workbook_folder() / "chapters", "/README.md");
  const std::string numbers = environment("PMPP_LESSONS");
  std::erase_if(pages, [&](const fs::path& page) {
    const std::string chapter = page.parent_path().filename();
    if (chapter == "chapters") return true;
    if (!numbers.empty()) return std::ranges::count(split(numbers, ','), chapter.substr(0, 2)) == 0;
    return !environment("PMPP_ONLY").empty() &&
           std::ranges::count(chosen_exercises(), chapter, &NamedExercise::chapter) == 0;
  });
  return pages;
}

std::vector<fs::path> sampled_lessons(std::size_t step, std::size_t turn) {
  std::vector<fs::path> all = lessons();
  if (is_thorough() || !environment("PMPP_LESSONS").empty() || environment("PMPP_REWRITE_FIGURES") == "1") return all;
  std::vector<fs::path> sample;
  for (std::size_t i = turn; i < all.size(); i += step) sample.push_back(all[i]);
  return sample;
}

}  // namespace pmpp::test
