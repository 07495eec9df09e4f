#include "timing/gpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/installation.h"
#include "base/text.h"

namespace pmpp::timing {
namespace {

using emulator::GpuRates;

constexpr std::string_view ENDING = ".gpu.json";
constexpr std::uintmax_t MAX_FILE_BYTES = 1 << 20;

constexpr std::pair<const char*, double GpuRates::*> RATES[] = {
    {"clock_mhz", &GpuRates::clock_mhz},
    {"dram_gb_per_s", &GpuRates::dram_gb_per_s},
    {"dram_share", &GpuRates::dram_share},
    {"l1_kib", &GpuRates::l1_kib},
    {"l2_bytes_per_cycle", &GpuRates::l2_bytes_per_cycle},
    {"float_lanes", &GpuRates::float_lanes},
    {"double_lanes", &GpuRates::double_lanes},
    {"tensor_multiply_adds", &GpuRates::tensor_multiply_adds},
    {"l1_latency", &GpuRates::l1_latency},
    {"l2_latency", &GpuRates::l2_latency},
    {"dram_latency", &GpuRates::dram_latency},
    {"atomic_cycles", &GpuRates::atomic_cycles},
    {"block_start_ns", &GpuRates::block_start_ns},
    {"launch_us", &GpuRates::launch_us},
    {"next_launch_us", &GpuRates::next_launch_us},
    {"wait_us", &GpuRates::wait_us},
    {"free_us", &GpuRates::free_us},
    {"pinned_gb_per_s", &GpuRates::pinned_gb_per_s},
    {"pageable_gb_per_s", &GpuRates::pageable_gb_per_s},
};

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::map<std::string, fs::path> gpu_files_in(const fs::path& folder) {
  std::map<std::string, fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(ENDING)) files[lower_case(name.substr(0, name.size() - ENDING.size()))] = entry;
  }
  return files;
}

/// The user's own win.
std::map<std::string, fs::path> gpu_files() {
  std::map<std::string, fs::path> files = gpu_files_in(own_gpus_folder());
  files.merge(gpu_files_in(library_folder()));
  return files;
}

fs::path usual_file() { return library_folder() / (USUAL_GPU + std::string(ENDING)); }

GpuModel read_gpu(const fs::path& file) {
  const std::string name = file.filename();
  return parse_gpu(decode_text(read_file(file, MAX_FILE_BYTES)), name.substr(0, name.find('.')), file);
}

}  // namespace

fs::path own_gpus_folder() {
  if (const fs::path shared = environment("XDG_CONFIG_HOME"); shared.is_absolute()) return shared / "pmpp/gpus";
  const fs::path home = environment("HOME");
  return home.empty() ? home : home / ".config/pmpp/gpus";
}

fs::path own_gpu_file(const std::string& name) { return own_gpus_folder() / (lower_case(name) + std::string(ENDING)); }

std::vector<std::string> gpu_names() {
  std::vector<std::string> names;
  for (const auto& [name, file] : gpu_files()) names.push_back(name);
  return names;
}

GpuModel gpu_named(const std::string& name) {
  const std::map<std::string, fs::path> files = gpu_files();
  if (files.contains(lower_case(name))) return read_gpu(files.at(lower_case(name)));
  if (name.ends_with(".json")) return read_gpu(name);
  throw SetupError(
      fmt::format("there is no GPU called {}. The known ones are {}, and `{} calibrate` adds the one at hand", name,
                  fmt::join(gpu_names(), ", "), program_name()));
}

std::map<std::string, GpuModel> shipped_gpus() {
  std::map<std::string, GpuModel> gpus;
  for (const auto& [name, file] : gpu_files_in(library_folder())) gpus.emplace(name, read_gpu(file));
  return gpus;
}

const GpuModel& goal_gpu() {
  static const GpuModel gpu = read_gpu(usual_file());
  return gpu;
}

GpuModel parse_gpu(const std::string& json, const std::string& name, const std::string& source) {
  nlohmann::json file = nlohmann::json::parse(json, nullptr, false);
  if (!file.is_object()) throw SetupError(source + " is not a GPU's file: it does not hold a JSON object");
  if (file["calibrated"] != true) {
    const nlohmann::json usual = nlohmann::json::parse(read_file(usual_file()));
    for (const auto& [key, figure] : usual.items()) {
      if (key != "format" && figure.is_number()) file.emplace(key, figure);
    }
  }
  const auto number = [&](const char* key, double least = 1e-6, double most = 1e6) {
    const auto found = file.find(key);
    if (found == file.end() || !found->is_number() || *found < least || *found > most)
      throw SetupError(fmt::format("{}: {} must be a number from {:g} to {:g}", source, key, least, most));
    return found->get<double>();
  };
  if (number("format") > GPU_FORMAT) throw SetupError(source + " was made by a newer pmpp");
  GpuModel gpu{.name = name,
               .title = file["title"].is_string() ? file["title"].get<std::string>() : name,
               .capability = static_cast<int>(number("capability", 50, 999)),
               .multiprocessors = static_cast<int>(number("multiprocessors", 1, 4096)),
               .memory_bytes = static_cast<u64>(number("memory_gib", 1, 4096) * (1 << 30)),
               .l2_bytes = static_cast<u64>(number("l2_mib", 0.1, 1024) * (1 << 20)),
               .most_warps = static_cast<int>(number("most_warps", 32, 256)),
               .most_blocks = static_cast<int>(number("most_blocks", 1, 256)),
               .shared_bytes = static_cast<u64>(number("shared_kib", 48, 4096) * 1024),
               .reserved_shared_bytes = static_cast<u64>(number("reserved_shared_bytes", 0, 4096)),
               .calibrated = file["calibrated"] == true};
  for (const auto& [key, rate] : RATES) gpu.rates.*rate = number(key);
  return gpu;
}

}  // namespace pmpp::timing
