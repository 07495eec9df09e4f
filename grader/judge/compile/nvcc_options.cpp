#include "judge/compile/nvcc_options.h"

#include <algorithm>
#include <array>
#include <optional>

#include "judge/compile/toolkit.h"

namespace pmpp {
namespace {

using Role = NvccOption::Role;

/// A value follows as the next word or after `=`. After a name of one letter it may also follow at once.
enum class Takes : unsigned char { Nothing, Value };

struct Known {
  std::string_view name;
  std::string_view long_name;
  Role role;
  Takes takes = Takes::Nothing;
};

constexpr Known KNOWN[] = {
    {"-arch", "--gpu-architecture", Role::Architecture, Takes::Value},
    {"-code", "--gpu-code", Role::Architecture, Takes::Value},
    {"-gencode", "--generate-code", Role::Architecture, Takes::Value},
    {"-Xfatbin", "--fatbin-options", Role::Architecture, Takes::Value},
    {"-compress-mode", "--compress-mode", Role::Architecture, Takes::Value},
    {"-no-compress", "--no-compress", Role::Architecture},
    {"-dlto", "--dlink-time-opt", Role::Architecture},
    {"-lineinfo", "--generate-line-info", Role::Architecture},
    {"-std", "--std", Role::Compiles, Takes::Value},
    {"-rdc", "--relocatable-device-code", Role::Compiles, Takes::Value},
    {"-include", "--pre-include", Role::Compiles, Takes::Value},
    {"-isystem", "--system-include", Role::Compiles, Takes::Value},
    {"-Xcompiler", "--compiler-options", Role::Compiles, Takes::Value},
    {"-Xptxas", "--ptxas-options", Role::Compiles, Takes::Value},
    {"-Xcudafe", "--cudafe-options", Role::Compiles, Takes::Value},
    {"-maxrregcount", "--maxrregcount", Role::Compiles, Takes::Value},
    {"-default-stream", "--default-stream", Role::Compiles, Takes::Value},
    {"-fmad", "--fmad", Role::Compiles, Takes::Value},
    {"-ftz", "--ftz", Role::Compiles, Takes::Value},
    {"-prec-div", "--prec-div", Role::Compiles, Takes::Value},
    {"-prec-sqrt", "--prec-sqrt", Role::Compiles, Takes::Value},
    {"-use_fast_math", "--use_fast_math", Role::Compiles},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", Role::Compiles},
    {"-restrict", "--restrict", Role::Compiles},
    {"-G", "--device-debug", Role::Compiles},
    {"-extended-lambda", "--extended-lambda", Role::Idle},
    {"-expt-extended-lambda", "--expt-extended-lambda", Role::Idle},
    {"-extra-device-vectorization", "--extra-device-vectorization", Role::Idle},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", Role::Idle},
    {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations", Role::Idle},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", Role::Idle},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", Role::Idle},
    {"-res-usage", "--resource-usage", Role::Idle},
    {"-diag-suppress", "--diag-suppress", Role::Idle, Takes::Value},
    {"-Werror", "--Werror", Role::Idle, Takes::Value},
    {"-ccbin", "--compiler-bindir", Role::Idle, Takes::Value},
    {"-cudart", "--cudart", Role::Idle, Takes::Value},
    {"-Xlinker", "--linker-options", Role::Idle, Takes::Value},
    {"-Xnvlink", "--nvlink-options", Role::Idle, Takes::Value},
    {"-m64", "--m64", Role::Idle},
    {"-g", "--debug", Role::Idle},
    {"-w", "--disable-warnings", Role::Idle},
    {"-link", "--link", Role::Output},
    {"-lib", "--lib", Role::Output},
    {"-odir", "--output-directory", Role::Output, Takes::Value},
    {"-optf", "--options-file", Role::Unknown, Takes::Value},
    {"-ldir", "--libdevice-directory", Role::Unknown, Takes::Value},
    {"-E", "--preprocess", Role::StopsEarly},
    {"-M", "--generate-dependencies", Role::StopsEarly},
    {"-MM", "--generate-nonsystem-dependencies", Role::StopsEarly},
    {"-ptx", "--ptx", Role::StopsEarly},
    {"-cubin", "--cubin", Role::StopsEarly},
    {"-fatbin", "--fatbin", Role::StopsEarly},
    {"-V", "--version", Role::StopsEarly},
    // These come last, since longer names begin with them.
    {"-O", "--optimize", Role::Compiles, Takes::Value},
    {"-U", "--undefine-macro", Role::Compiles, Takes::Value},
    {"-l", "--library", Role::Links, Takes::Value},
    {"-L", "--library-path", Role::Links, Takes::Value},
    {"-o", "--output-file", Role::Output, Takes::Value},
    {"-x", "--x", Role::Idle, Takes::Value},
    {"-t", "--threads", Role::Idle, Takes::Value},
};

/// The value that is part of this word, which is empty if there is none. Nothing if the word is another option.
std::optional<std::string> value_within(const std::string& word, const Known& known) {
  for (const std::string_view name : {known.name, known.long_name}) {
    if (word == name) return "";
    if (known.takes == Takes::Nothing || !word.starts_with(name)) continue;
    if (word[name.size()] == '=') return word.substr(name.size() + 1);
    if (name.size() == 2) return word.substr(name.size());
  }
  return std::nullopt;
}

}  // namespace

bool NvccOption::links_a_replaced_library() const {
  constexpr std::array REPLACED = {"cuda", "cudart", "cudart_static", "cublas", "cublasLt", "curand", "cusparse"};
  if (name != "-l") return false;
  // In newer toolkits NVTX is only headers.
  if (value == "nvToolsExt") return toolkit().library("libnvToolsExt.so").empty();
  return std::ranges::count(REPLACED, value) > 0;
}

std::vector<NvccOption> parse_nvcc_options(const std::vector<std::string>& words) {
  std::vector<NvccOption> options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    NvccOption& option = options.emplace_back(NvccOption{.words = {*word}});
    for (const Known& known : KNOWN) {
      const std::optional<std::string> value = value_within(*word, known);
      if (!value) continue;
      option = {known.role, std::string(known.name), *value, {*word}};
      if (known.takes == Takes::Value && value->empty() && word + 1 != words.end())
        option.words.push_back(option.value = *++word);
      break;
    }
  }
  return options;
}

}  // namespace pmpp
