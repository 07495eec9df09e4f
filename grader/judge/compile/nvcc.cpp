// Whatever links a program, and with whichever libraries, must end up with the stand-in. So each object carries its
// own weak definition of every function of NVIDIA's: a jump through a table that is filled in when the program starts.
#include "judge/compile/nvcc.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.h"
#include "base/installation.h"
#include "base/text.h"
#include "judge/compile/build.h"
#include "judge/compile/link.h"
#include "judge/compile/toolkit.h"

namespace pmpp {
namespace {

constexpr std::array LIBRARY_FILES = {"libcudart.so",   "stubs/libcuda.so", "libcublas.so", "libcublasLt.so",
                                      "libcudnn.so",    "libcufft.so",      "libcurand.so", "libcusolver.so",
                                      "libcusparse.so", "libnccl.so",       "libnvrtc.so"};

std::set<std::string> functions_to_define() {
  std::vector<std::string> libraries = {stand_in_library()};
  for (const char* name : LIBRARY_FILES) {
    if (const fs::path library = toolkit().library(name); !library.empty()) libraries.push_back(library);
  }
  std::set<std::string> functions;
  for (const std::string& library : libraries) {
    const Finished listed = run_command({{toolkit().tool("nm"), "--dynamic", "--defined-only", library}});
    if (listed.status != 0) throw SetupError("cannot list the functions of " + library + ":\n" + listed.output);
    for (const std::string& line : split(listed.output, '\n')) {
      const std::string name = between(line + "@", " T ", "@");
      if (is_nvidias(name) ? !is_versioned(name) : name.starts_with("pmpp_") && name != "pmpp_bind")
        functions.insert(name);
    }
  }
  return functions;
}

/// A header that names the functions, this installation and its parts, for runner/parts/forwarding.h.
fs::path forwarding_header() {
  const std::string identity =
      fmt::format("{} {} {}.{} {}", library_folder().string(), toolkit().root().string(), toolkit().major,
                  toolkit().minor, fs::last_write_time(stand_in_library()).time_since_epoch().count());
  if (cache_folder().empty()) throw SetupError("pmpp nvcc needs a folder for its cache: set HOME or PMPP_CACHE");
  const fs::path file = cache_folder() / "nvcc" / fmt::format("{:016x}.h", std::hash<std::string>()(identity));
  if (fs::exists(file)) return file;
  std::string text =
      fmt::format("#define PMPP_PROGRAM {}\n#define PMPP_FUNCTIONS", nlohmann::json(pmpp_program().string()).dump());
  for (const std::string& function : functions_to_define())
    text += fmt::format(" \\\n  \"pmpp_forward {}\\n\"", function);
  text += fmt::format("\n#define PMPP_VERSIONED \"{}\"\n#include \"{}\"\n", versioned_source().string(),
                      (library_folder() / "forwarding.h").string());
  fs::create_directories(file.parent_path());
  write_file(file, text);
  return file;
}

}  // namespace

std::vector<std::string> nvcc_for_emulator(const std::vector<std::string>& words) {
  const std::vector<NvccOption> options = parse_nvcc_options(words);
  const auto has = [&](const char* name) { return std::ranges::count(options, name, &NvccOption::name) > 0; };
  std::vector<std::string> line = has("-ccbin") ? std::vector<std::string>{toolkit().nvcc} : Build::nvcc();
  std::ranges::copy(emulator_target(asks_for_hopper(options)), std::back_inserter(line));
  if (!has("-G")) line.emplace_back("-lineinfo");
  // nvcc hands these to a shell.
  line.push_back("-Xcompiler=-g1,-idirafter," + replace_all(spare_headers_folder(), " ", "\\\\ "));
  if (std::ranges::count(options, NvccOption::Role::StopsEarly, &NvccOption::role) == 0)
    line.insert(line.end(), {"-include", forwarding_header()});
  for (const NvccOption& option : options) {
    if (option.role != NvccOption::Role::Architecture && !option.links_a_replaced_library())
      line.insert(line.end(), option.words.begin(), option.words.end());
  }
  return line;
}

fs::path stand_in_path() { return library_folder() / "path"; }

}  // namespace pmpp
