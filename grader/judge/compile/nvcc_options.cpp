#include "judge/compile/nvcc_options.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "judge/compile/toolkit.h"

namespace pmpp {
namespace {

using OptionRole = NvccOption::Role;

/// A value follows as the next word or after `=`. After a name of one letter it may also follow at once.
enum class Takes : unsigned char { Nothing, Value };

struct Known {
  std::string_view name;
  std::string_view long_name;
  OptionRole role;
  Takes takes = Takes::Nothing;
};

constexpr Known KNOWN[] = {
    {"-arch", "--gpu-architecture", OptionRole::Architecture, Takes::Value},
    {"-code", "--gpu-code", OptionRole::Architecture, Takes::Value},
    {"-gencode", "--generate-code", OptionRole::Architecture, Takes::Value},
    {"-Xfatbin", "--fatbin-options", OptionRole::Architecture, Takes::Value},
    {"-compress-mode", "--compress-mode", OptionRole::Architecture, Takes::Value},
    {"-no-compress", "--no-compress", OptionRole::Architecture},
    {"-dlto", "--dlink-time-opt", OptionRole::Architecture},
    {"-lineinfo", "--generate-line-info", OptionRole::Architecture},
    {"-std", "--std", OptionRole::Compiles, Takes::Value},
    {"-rdc", "--relocatable-device-code", OptionRole::Compiles, Takes::Value},
    {"-include", "--pre-include", OptionRole::Compiles, Takes::Value},
    {"-isystem", "--system-include", OptionRole::Compiles, Takes::Value},
    {"-Xcompiler", "--compiler-options", OptionRole::Compiles, Takes::Value},
    {"-Xptxas", "--ptxas-options", OptionRole::Compiles, Takes::Value},
    {"-Xcudafe", "--cudafe-options", OptionRole::Compiles, Takes::Value},
    {"-maxrregcount", "--maxrregcount", OptionRole::Compiles, Takes::Value},
    {"-default-stream", "--default-stream", OptionRole::Compiles, Takes::Value},
    {"-fmad", "--fmad", OptionRole::Compiles, Takes::Value},
    {"-ftz", "--ftz", OptionRole::Compiles, Takes::Value},
    {"-prec-div", "--prec-div", OptionRole::Compiles, Takes::Value},
    {"-prec-sqrt", "--prec-sqrt", OptionRole::Compiles, Takes::Value},
    {"-use_fast_math", "--use_fast_math", OptionRole::Compiles},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", OptionRole::Compiles},
    {"-restrict", "--restrict", OptionRole::Compiles},
    {"-G", "--device-debug", OptionRole::Compiles},
    {"-extended-lambda", "--extended-lambda", OptionRole::Idle},
    {"-expt-extended-lambda", "--expt-extended-lambda", OptionRole::Idle},
    {"-extra-device-vectorization", "--extra-device-vectorization", OptionRole::Idle},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", OptionRole::Idle},
    {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations", OptionRole::Idle},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", OptionRole::Idle},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", OptionRole::Idle},
    {"-res-usage", "--resource-usage", OptionRole::Idle},
    {"-diag-suppress", "--diag-suppress", OptionRole::Idle, Takes::Value},
    {"-Werror", "--Werror", OptionRole::Idle, Takes::Value},
    {"-ccbin", "--compiler-bindir", OptionRole::Idle, Takes::Value},
    {"-cudart", "--cudart", OptionRole::Idle, Takes::Value},
    {"-Xlinker", "--linker-options", OptionRole::Idle, Takes::Value},
    {"-Xnvlink", "--nvlink-options", OptionRole::Idle, Takes::Value},
    {"-m64", "--m64", OptionRole::Idle},
    {"-g", "--debug", OptionRole::Idle},
    {"-w", "--disable-warnings", OptionRole::Idle},
    {"-link", "--link", OptionRole::Output},
    {"-lib", "--lib", OptionRole::Output},
    {"-odir", "--output-directory", OptionRole::Output, Takes::Value},
    {"-optf", "--options-file", OptionRole::Unknown, Takes::Value},
    {"-ldir", "--libdevice-directory", OptionRole::Unknown, Takes::Value},
    {"-E", "--preprocess", OptionRole::StopsEarly},
    {"-M", "--generate-dependencies", OptionRole::StopsEarly},
    {"-MM", "--generate-nonsystem-dependencies", OptionRole::StopsEarly},
    {"-ptx", "--ptx", OptionRole::StopsEarly},
    {"-cubin", "--cubin", OptionRole::StopsEarly},
    {"-fatbin", "--fatbin", OptionRole::StopsEarly},
    {"-V", "--version", OptionRole::StopsEarly},
    // These come last, since longer names begin with them.
    {"-O", "--optimize", OptionRole::Compiles, Takes::Value},
    {"-U", "--undefine-macro", OptionRole::Compiles, Takes::Value},
    {"-l", "--library", OptionRole::Links, Takes::Value},
    {"-L", "--library-path", OptionRole::Links, Takes::Value},
    {"-o", "--output-file", OptionRole::Output, Takes::Value},
    {"-x", "--x", OptionRole::Idle, Takes::Value},
    {"-t", "--threads", OptionRole::Idle, Takes::Value},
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

bool asks_for_hopper(const std::vector<NvccOption>& options) {
  std::set<std::string> named;
  for (const NvccOption& option : options) {
    if (option.name != "-arch" && option.name != "-gencode") continue;
    const std::size_t start = option.value.find('_') + 1;
    named.insert(option.value.substr(start, option.value.find(',', start) - start));
  }
  return named.contains("90a") || named == std::set<std::string>{"90"};
}

}  // namespace pmpp
