#include "judge/compile/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"

namespace pmpp {
namespace {

constexpr std::size_t MAX_ERRORS = 5;
constexpr std::size_t MAX_LINE = 400;
constexpr std::size_t MAX_RAW_LINES = 12;

/// What to do about an error that contains these words.
constexpr std::pair<const char*, const char*> ADVICE[] = {
    {"\"cudaThreadSynchronize\"",
     "CUDA 13 removed cudaThreadSynchronize. Call cudaDeviceSynchronize, which does the same."},
    {"\"cudaThreadExit\"", "CUDA 13 removed cudaThreadExit. Call cudaDeviceReset, which does the same."},
    {"\"cudaDeviceProp\" has no member",
     "CUDA 13 removed clockRate, memoryClockRate, deviceOverlap and a few more from cudaDeviceProp. "
     "Ask cudaDeviceGetAttribute instead, as with cudaDevAttrClockRate."},
    {"\"cudaMemLocation\"",
     "Since CUDA 13 this takes a cudaMemLocation, as in {cudaMemLocationTypeDevice, device}, and then flags."},
    {"texture is not a template",
     "CUDA 12 removed texture references. Make a texture object with cudaCreateTextureObject."},
    {"calling a constexpr __host__ function",
     "Most of namespace std runs on the CPU only. In a kernel, use fmaxf, fminf, max, min or cuda::std."},
    {"calling a __host__ function", "A kernel can only call functions that are marked __device__."},
    {"a __global__ function call must be configured",
     "Launch a kernel with its grid: kernel<<<blocks, threads>>>(arguments)."},
    {"identifier \"half\" is undefined", "Add #include <cuda_fp16.h>."},
    {"identifier \"__nv_bfloat16\" is undefined", "Add #include <cuda_bf16.h>."},
    {"identifier \"printf\" is undefined", "Add #include <cstdio>."},
    {"_t\" is undefined", "Types such as int64_t need #include <cstdint>."},
    {"too much shared data", "A block has 48 KiB of static shared memory. Use smaller tiles."},
    {"At end of source", "Look for a brace or a bracket that is never closed."},
};

/// The first of the user's lines that a line of output names, as `file(12)`, `file:12` or `at line 12 of file`.
Location user_line(const Recipe& recipe, std::string text) {
  text += ":" + between(text, "at line ", " of ");
  for (std::size_t at = text.find("pmpp_"); at != std::string::npos; at = text.find("pmpp_", at + 1)) {
    const std::size_t end = text.find_first_of("(:", at);
    const auto line = end != std::string::npos ? static_cast<int>(std::strtol(&text[end + 1], nullptr, 10)) : 0;
    const std::string path = text.substr(at, end - at);
    if (line <= 0) continue;
    if (recipe.resolve(path) != path) return {shown_path(recipe.resolve(path)), line};
    for (std::size_t i = 0; i < recipe.sources.size(); ++i) {
      if (path == recipe.copy_name(i)) return {recipe.sources[i].path, line};
    }
  }
  return {};
}

std::string with_real_names(const Recipe& recipe, std::string text) {
  for (std::size_t i = 0; i < recipe.sources.size(); ++i)
    text = replace_all(text, recipe.copy_name(i), recipe.sources[i].path.string());
  return text.size() > MAX_LINE ? text.substr(0, MAX_LINE) + "…" : text;
}

/// The message of a line that starts an error, or "".
std::string error_message(const std::string& line) {
  if (line.starts_with(' ')) return "";
  for (const char* mark : {": error", " error", "Error", "ptxas fatal", "nvcc fatal"}) {
    const std::size_t at = line.find(mark);
    const std::size_t colon = at != std::string::npos ? line.find(": ", at + 1) : at;
    if (colon != std::string::npos) return trim(line.substr(colon + 2));
  }
  return "";
}

/// Each error, at the user's line. One inside a header is laid at the line that led there, which follows it.
std::vector<Location> errors_in(const Recipe& recipe, const std::string& output) {
  std::vector<Location> errors;
  bool wants_line = false;
  for (const std::string& line : split(output, '\n')) {
    const std::string message = error_message(line);
    if (!message.empty()) errors.push_back({.note = with_real_names(recipe, message)});
    wants_line = !message.empty() || (wants_line && !contains(line, "warning"));
    const Location place = wants_line ? user_line(recipe, line) : Location();
    if (place.file.empty()) continue;
    errors.back() = {place.file, place.line, errors.back().note};
    wants_line = false;
  }
  return errors;
}

/// The line on which `solve` first has an opening bracket after it.
Location solve_line(const Recipe& recipe, const std::string& note) {
  const std::vector<std::string> lines = split(recipe.sources[0].text, '\n');
  const auto found = std::ranges::find_if(lines, [](const std::string& line) {
    return contains(replace_all(line.substr(0, line.find("//")), " ", ""), "solve(");
  });
  return found != lines.end() ? Location{recipe.sources[0].path, static_cast<int>(found - lines.begin() + 1), note}
                              : Location();
}

Finding solve_finding(const Recipe& recipe, const std::string& message, const Location& place) {
  Finding finding{.kind = Kind::CompileError,
                  .message = message,
                  .advice = fmt::format("The grader calls this function, on the CPU:\nextern \"C\" void solve({})",
                                        recipe.parameters)};
  if (!place.file.empty()) finding.locations = {place};
  return finding;
}

}  // namespace

bool names_a_line(const Recipe& recipe, const std::string& output) {
  return std::ranges::any_of(errors_in(recipe, output), [](const Location& error) { return !error.file.empty(); });
}

bool may_need_newer_gpu(const Recipe& recipe, const std::string& output) {
  const auto mentions = [&](const char* word) {
    return contains(output, word) || contains(recipe.sources[0].text, word);
  };
  return std::ranges::any_of(std::array{".target", "sm_90", "cluster", "bulk", "__CUDA_ARCH__", "atomicAdd"}, mentions);
}

bool needs_relocatable_code(const std::string& output) {
  return contains(output, "requires separate compilation mode") ||
         contains(output, "Unresolved extern function '__cudaCDP2");
}

std::optional<Finding> unsupported_construct(const Recipe& recipe, const std::string& output) {
  const std::vector<Location> errors = errors_in(recipe, output);
  for (const char* library : {"cublas", "cudnn", "cufft", "curand", "cusolver", "cusparse"}) {
    if (errors.empty() || !errors[0].note.starts_with(library) || !contains(errors[0].note, "No such file")) continue;
    return Finding{.kind = Kind::Unsupported,
                   .message = fmt::format("this needs NVIDIA's library {}, which is not installed", library),
                   .locations = {{errors[0].file, errors[0].line, "it is included here"}}};
  }
  if (!needs_relocatable_code(output)) return std::nullopt;
  return Finding{.kind = Kind::Unsupported, .message = "kernels that launch kernels run on the emulator alone"};
}

Finding compile_error(const Recipe& recipe, const std::string& output) {
  const std::vector<Location> errors = errors_in(recipe, output);
  Finding finding{.kind = Kind::CompileError, .message = errors.empty() ? "the compiler failed" : errors[0].note};
  for (const Location& error : errors) {
    const bool repeated = !finding.locations.empty() && finding.locations.back().same_line(error);
    if (!error.file.empty() && !repeated && finding.locations.size() < MAX_ERRORS) finding.locations.push_back(error);
  }
  const std::vector<std::string> lines = split(output, '\n');
  for (std::size_t i = 0; errors.empty() && i < std::min(lines.size(), MAX_RAW_LINES); ++i)
    finding.detail += with_real_names(recipe, lines[i]) + "\n";
  for (const std::string& text : {finding.message, output}) {
    const auto* known = std::ranges::find_if(ADVICE, [&](const auto& one) { return contains(text, one.first); });
    if (known != std::end(ADVICE) && finding.advice.empty()) finding.advice = known->second;
  }
  return finding;
}

Finding link_error(const Recipe& recipe, const std::string& symbol, const std::string& output) {
  if (symbol.empty()) return compile_error(recipe, output);
  if (recipe.is_submission() && (symbol == "solve" || symbol.starts_with("solve("))) {
    return solve_finding(recipe, "solve is declared, but has no body", solve_line(recipe, "it is declared here"));
  }
  if (symbol == "main") {
    return {.kind = Kind::CompileError,
            .message = "the program has no main function",
            .advice = "To grade an exercise's solve function, use pmpp check."};
  }
  Finding finding{.kind = Kind::CompileError, .message = symbol + " is used, but none of the files defines it"};
  for (const std::string& line : split(output, '\n')) {
    const Location place = contains(line, "`" + symbol + "'") ? user_line(recipe, line) : Location();
    if (!place.file.empty()) finding.locations = {{place.file, place.line, "it is used here"}};
  }
  return finding;
}

Finding wrong_solve(const Recipe& recipe, bool exists) {
  if (exists)
    return solve_finding(recipe, "solve has other parameters, or another result, than the exercise's",
                         solve_line(recipe, "it is declared here"));
  return solve_finding(
      recipe, trim(recipe.sources[0].text).empty() ? "the file is empty" : "the file defines no function called solve",
      {});
}

std::optional<Finding> solve_is_a_kernel(const Recipe& recipe, const std::map<std::string, int>& kernels) {
  const bool is_kernel = std::ranges::any_of(
      kernels, [](const auto& one) { return one.first == "solve" || one.first.starts_with("_Z5solve"); });
  const std::string text = replace_all(recipe.sources[0].text, " ", "");
  // A kernel may share its name with the host's solve, as an overload.
  if (!recipe.is_submission() || !is_kernel || contains(text, "solve<<<")) return std::nullopt;
  return solve_finding(recipe, "solve is marked __global__, but it must be a host function that launches your kernels",
                       solve_line(recipe, "it is declared here"));
}

}  // namespace pmpp
