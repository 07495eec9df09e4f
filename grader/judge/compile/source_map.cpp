#include "judge/compile/source_map.h"

#include <fmt/format.h>

#include <cstdlib>

#include "base/installation.h"
#include "base/text.h"
#include "judge/compile/toolkit.h"

namespace pmpp {
namespace {

/// Each lookup starts a process, so a program with endless call sites gets lines for the first ones only.
constexpr std::size_t MAX_SITES = 500;

}  // namespace

SourceMap::SourceMap(const Build& build) : build_(build) {
  for (const auto& [path, text] : build.notes.headers) texts_[shown_path(build.recipe.resolve(path))] = text;
  for (const SourceFile& source : build.recipe.sources) texts_[source.path] = source.text;
}

Sources SourceMap::sources() {
  return {.name_file = [this](const std::string& path) { return name_file(path); },
          .locate = [this](const CallSite& site) { return locate(site); },
          .line_text = [this](const Location& place) { return line_of(texts_, place); }};
}

void SourceMap::take_in(const std::string& path) {
  std::error_code unreadable;
  if (toolkit().owns(path) || path.starts_with(library_folder().string()) || !fs::is_regular_file(path, unreadable))
    return;
  if (!texts_.contains(shown_path(path))) texts_[shown_path(path)] = read_source(path).text;
}

std::string SourceMap::name_file(const std::string& path) {
  const Recipe& recipe = build_.recipe;
  if (!recipe.program.empty()) take_in(path);
  for (std::size_t i = 0; i < recipe.sources.size(); ++i) {
    if (fs::path(path).filename() == recipe.copy_name(i)) return recipe.sources[i].path;
  }
  try {
    const std::string name = shown_path(recipe.resolve(path));
    return texts_.contains(name) ? name : "";
  } catch (const fs::filesystem_error&) {
    return "";
  }
}

Location SourceMap::locate(const CallSite& site) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = known_sites_.find(site.frames); known != known_sites_.end()) return known->second;
  const fs::path addr2line = toolkit().tool("addr2line");
  if (site.frames[0] == 0 || addr2line.empty() || known_sites_.size() >= MAX_SITES) return {};
  std::vector<std::string> arguments = {addr2line, "--inlines", "--exe", build_.binary()};
  for (const std::uint32_t frame : site.frames) {
    if (frame != 0) arguments.push_back(fmt::format("{:#x}", frame));
  }
  Location& place = known_sites_[site.frames];
  for (const std::string& line : split(build_.run(arguments).output, '\n')) {
    const std::size_t colon = line.rfind(':');
    if (colon == std::string::npos) continue;
    const Location frame{name_file(line.substr(0, colon)),
                         static_cast<int>(std::strtol(&line[colon + 1], nullptr, 10))};
    if (!frame.file.empty() && frame.line > 0) return place = frame;
  }
  return place;
}

}  // namespace pmpp
