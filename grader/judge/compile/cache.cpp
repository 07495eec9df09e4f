#include "judge/compile/cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/installation.h"
#include "base/text.h"

namespace pmpp {

// Every field must be named here. An entry that lacks one is a miss.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildNotes, registers, spills, frames, headers, warns_of_unset_variable,
                                   needs_hopper)

namespace {

constexpr std::uintmax_t MAX_BYTES = std::uintmax_t{512} << 20;

/// Empty where nothing may be cached. A confined build is, since no submission may see or affect another's.
fs::path entry_file(const std::string& key, const Build& build) {
  const fs::path folder = cache_folder();
  return folder.empty() || build.recipe.confine
             ? fs::path()
             : folder / "builds" / fmt::format("{:016x}.cbor", std::hash<std::string>()(key));
}

void remove_oldest(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    entries.emplace_back(entry.last_write_time(), entry);
  std::ranges::sort(entries, std::greater());
  std::uintmax_t bytes = 0;
  for (const auto& [time, entry] : entries) {
    bytes += entry.file_size();
    if (bytes > MAX_BYTES) fs::remove(entry);
  }
}

}  // namespace

bool fetch_build(const std::string& key, Build& build) {
  const fs::path file = entry_file(key, build);
  try {
    if (!fs::exists(file)) return false;
    const nlohmann::json entry = nlohmann::json::from_cbor(read_file(file));
    // It holds the whole key, so two keys with one hash cannot be confused.
    if (entry.at("key") != key) return false;
    BuildNotes notes = entry.at("notes");
    for (const auto& [header, text] : notes.headers) {
      if (decode_text(read_file(build.recipe.resolve(header))) != text) return false;
    }
    const std::vector<std::uint8_t>& binary = entry.at("binary").get_binary();
    write_file(build.binary(), {reinterpret_cast<const char*>(binary.data()), binary.size()});
    fs::permissions(build.binary(), fs::perms::owner_all);
    build.notes = std::move(notes);
    std::error_code ignored;
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void store_build(const std::string& key, const Build& build) {
  const fs::path file = entry_file(key, build);
  if (file.empty()) return;
  try {
    const std::string binary = read_file(build.binary());
    const auto bytes = nlohmann::json::binary(std::vector<std::uint8_t>(binary.begin(), binary.end()));
    std::string entry;
    nlohmann::json::to_cbor({{"key", key}, {"notes", build.notes}, {"binary", bytes}}, entry);
    fs::create_directories(file.parent_path());
    write_file(file, entry);
    remove_oldest(file.parent_path());
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace pmpp
