#include "classroom/intake/notebook.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

struct Cell {
  std::size_t number = 0;
  std::vector<std::string> magic;  ///< the words of its first line
  std::string body;
  std::optional<std::int64_t> run{};  ///< its turn, if it has been run
};

std::string source_of_cell(const nlohmann::json& cell) {
  const auto source = cell.find("source");
  if (source == cell.end()) return "";
  std::string text;
  // It is a list of lines, or one string, which iterates as a list of itself.
  for (const nlohmann::json& line : *source) text += line.is_string() ? line.get<std::string>() : "";
  return decode_text(text);
}

std::vector<Cell> magic_cells(const std::string& text) {
  const auto notebook = nlohmann::json::parse(text, nullptr, false);
  if (!notebook.contains("cells") || !notebook["cells"].is_array()) return {};
  std::vector<Cell> cells;
  std::size_t number = 0;
  for (const nlohmann::json& cell : notebook["cells"]) {
    ++number;
    if (!cell.contains("cell_type") || cell["cell_type"] != "code") continue;
    const std::string source = source_of_cell(cell);
    // Colab allows a title or a comment above a magic.
    std::size_t start = 0;
    while ((start = source.find_first_not_of(" \t\n", start)) != std::string::npos && source[start] == '#')
      start = source.find('\n', start);
    if (start == std::string::npos || source.compare(start, 2, "%%") != 0) continue;
    const std::size_t end = std::min(source.find('\n', start), source.size());
    Cell found{number, split(source.substr(start, end - start), ' '), source.substr(std::min(end + 1, source.size()))};
    std::erase(found.magic, "");
    if (cell.contains("execution_count") && cell["execution_count"].is_number_integer())
      found.run = cell["execution_count"].get<std::int64_t>();
    cells.push_back(std::move(found));
  }
  return cells;
}

/// The file that a cell writes, or "".
std::string file_written_by(const Cell& cell) {
  const std::vector<std::string>& words = cell.magic;
  std::string path;
  if (words[0] == "%%writefile" || words[0] == "%%file") {
    for (std::size_t i = 1; i < words.size(); ++i) path += words[i].starts_with('-') ? "" : " " + words[i];
  }
  for (std::size_t i = 1; words[0].starts_with("%%cu") && i + 1 < words.size(); ++i) {
    if (words[i] == "-n" || words[i] == "--name") path = words[i + 1];
  }
  path = fs::path(trim(replace_all(replace_all(path, "\"", ""), "'", ""))).lexically_normal();
  // That is where Colab runs its cells.
  constexpr std::string_view HOME = "/content/";
  return path.substr(path.starts_with(HOME) ? HOME.size() : 0);
}

}  // namespace

bool is_notebook_name(const std::string& name) { return folded(name).ends_with(".ipynb"); }

std::map<std::string, std::string> sources_in_notebook(const std::string& text, const std::string& name) {
  std::map<std::string, std::string> sources;
  std::map<std::string, std::vector<Cell>> writers;
  for (const Cell& cell : magic_cells(text)) {
    if (const std::string file = file_written_by(cell); !file.empty()) {
      writers[file].push_back(cell);
    } else if (cell.magic[0].starts_with("%%cu") && contains(cell.body, "solve")) {
      sources[fmt::format("cell {}/{}.cu", cell.number, fs::path(name).stem().string())] = cell.body;
    }
  }
  for (auto& [file, cells] : writers) {
    // What the student last checked is what was run last, wherever it stands.
    if (std::ranges::all_of(cells, [](const Cell& cell) { return cell.run.has_value(); }))
      std::ranges::stable_sort(cells, {}, &Cell::run);
    for (const Cell& cell : cells) {
      const bool appends = std::ranges::count(cell.magic, "-a") + std::ranges::count(cell.magic, "--append") > 0;
      sources[file] = (appends ? sources[file] + "\n" : "") + cell.body;
    }
  }
  return sources;
}

}  // namespace pmpp::classroom
