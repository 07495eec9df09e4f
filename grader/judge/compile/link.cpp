#include "judge/compile/link.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.h"
#include "base/installation.h"
#include "base/text.h"
#include "judge/compile/diagnostics.h"
#include "judge/compile/toolkit.h"
#include "protocol/symbols.h"

namespace pmpp {
namespace {

/// NVIDIA's libraries, by how their functions' names start. The driver's, whose names start with "cu", come last.
constexpr std::pair<const char*, const char*> LIBRARIES[] = {{"cublasLt", "cublasLt"}, {"cublas", "cublas"},
                                                             {"cudnn", "cudnn"},       {"cufft", "cufft"},
                                                             {"curand", "curand"},     {"cusolver", "cusolver"},
                                                             {"cusparse", "cusparse"}, {"nvrtc", "nvrtc"},
                                                             {"nccl", "nccl"},         {"cuda", ""},
                                                             {"__cuda", ""},           {"cu", "cuda"}};

/// The library that has this function: "" for the runtime, and null if it is not NVIDIA's.
const char* library_of(const std::string& symbol) {
  if (!std::ranges::all_of(symbol, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; })) return nullptr;
  for (const auto& [prefix, library] : LIBRARIES) {
    const std::size_t length = std::string_view(prefix).size();
    if (symbol.starts_with(prefix) && std::isupper(static_cast<unsigned char>(symbol[length])) != 0) return library;
  }
  return nullptr;
}

std::set<std::string> missing_symbols(const std::string& output) {
  std::set<std::string> symbols;
  for (const std::string& line : split(output, '\n')) symbols.insert(between(line, "undefined reference to `", "'"));
  symbols.erase("");
  return symbols;
}

/// A variant of a function, for another version of a struct or another default stream, forwards to the plain one.
std::string stub(const std::string& symbol) {
  if (symbol.starts_with("__cudaRegisterLinkedBinary")) {
    return fmt::format("void {}(void (*add)(void**), void* code) {{ add(__cudaRegisterFatBinary(code)); }}\n", symbol);
  }
  const std::string plain(plain_function(symbol));
  if (plain == symbol) return fmt::format("void {0}() {{ pmpp_unsupported(\"{0}\"); }}\n", symbol);
  return fmt::format(
      "long plain_{0}(WORDS) __asm__(\"{1}\") __attribute__((weak));\n"
      "long {0}(WORDS) {{ if (!plain_{0}) pmpp_unsupported(\"{1}\"); return plain_{0}(a, b, c, d, e, f, g, h, i, j, k, "
      "l, m, n); "
      "}}\n",
      symbol, plain);
}

/// Compiles what defines these symbols, and gives its objects.
std::vector<std::string> supply(const Build& build, const std::set<std::string>& symbols) {
  std::string stubs =
      "#define WORDS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l, "
      "long m, long n\n"
      "extern \"C\" {\nvoid pmpp_unsupported(const char*);\nvoid** __cudaRegisterFatBinary(void*);\nvoid "
      "pmpp_default_to_per_thread();\n";
  if (std::ranges::any_of(symbols, is_for_per_thread_streams))
    stubs += "__attribute__((constructor(101))) static void start() { pmpp_default_to_per_thread(); }\n";
  std::map<std::string, std::string> files;
  for (const std::string& symbol : symbols) {
    if (is_versioned(symbol)) files["pmpp_versioned.cpp"] = read_file(versioned_source());
    if (library_of(symbol) != nullptr && (!is_versioned(symbol) || is_for_per_thread_streams(symbol))) {
      stubs += stub(symbol);
    }
  }
  files["pmpp_stubs.cpp"] = stubs + "}\n";
  std::vector<std::string> objects;
  for (const auto& [file, text] : files) {
    write_file(build.folder.path() / file, text);
    std::vector<std::string> arguments = Build::nvcc();
    arguments.insert(arguments.end(), {"-Xcompiler=-fPIC", "-c", file, "-o", objects.emplace_back(file + ".o")});
    const Finished compiled = build.run(arguments);
    if (compiled.status != 0) throw SetupError("cannot compile the stand-in CUDA runtime:\n" + compiled.output);
  }
  return objects;
}

std::vector<std::string> real_libraries(const std::set<std::string>& symbols) {
  std::set<std::string> options;
  for (const std::string& symbol : symbols) {
    if (const char* library = library_of(symbol); library != nullptr && *library != 0)
      options.insert(fmt::format("-l{}", library));
  }
  return {options.begin(), options.end()};
}

Finished run_linker(const Build& build, const std::vector<std::string>& inputs) {
  const Recipe& recipe = build.recipe;
  std::vector<std::string> arguments = {toolkit().host_compiler, "-o", build.binary(), "-pthread",
                                        "-Wl,--no-undefined,--allow-shlib-undefined,-z,now"};
  const auto add = [&](const std::vector<std::string>& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  };
  // A submission's own functions must win over any of the same name in the process that loads it.
  if (recipe.is_submission()) add({"-shared", "-Wl,-Bsymbolic"});
  // The stand-in learns the sizes of a program's variables from their symbols.
  if (!recipe.is_submission()) add({"-rdynamic"});
  if (toolkit().own_host_compiler) add({"-static-libstdc++", "-Wl,--exclude-libs,ALL"});
  if (uses_openmp(recipe)) add({"-fopenmp"});
  if (recipe.joins_streams()) add({"-Wl,--wrap=cudaStreamCreateWithFlags,--wrap=cudaStreamCreateWithPriority"});
  add(inputs);
  for (const NvccOption& option : recipe.options) {
    if (option.name == "-L")
      add({"-L" + fs::absolute(option.value).string(), "-Xlinker", "-rpath=" + fs::absolute(option.value).string()});
    // What NVIDIA's other libraries would define is to be reported as unsupported.
    const bool is_toolkits =
        option.value.starts_with("cu") &&
        !toolkit().library("lib" + option.value + (option.value == "cudadevrt" ? ".a" : ".so")).empty();
    if (option.name == "-l" && !option.links_a_replaced_library() && !is_toolkits) add({"-l" + option.value});
  }
  if (!recipe.direct) {
    add({"-Wl,--no-as-needed", stand_in_library(), heap_library()});
    return build.run(arguments);
  }
  for (const char* name : {"lib64", "lib"}) {
    const std::string folder = toolkit().root() / name;
    add({"-L" + folder, "-L" + folder + "/stubs", "-Xlinker", "-rpath=" + folder});
  }
  add({"-lcudart_static", "-ldl", "-lrt"});
  return build.run(arguments);
}

}  // namespace

fs::path stand_in_library() { return library_folder() / "libpmpp_stand_in.so"; }

fs::path heap_library() { return library_folder() / "libpmpp_heap.so"; }
fs::path versioned_source() { return library_folder() / "versioned.cpp"; }
fs::path spare_headers_folder() { return library_folder() / "spare_headers"; }

bool is_nvidias(const std::string& symbol) { return library_of(symbol) != nullptr; }

bool is_versioned(const std::string& symbol) {
  static const std::string source = read_file(versioned_source());
  return contains(source, fmt::format("PMPP_SHARED cudaError_t {}(", plain_function(symbol)));
}

bool uses_openmp(const Recipe& recipe) {
  const auto asks_for_it = [](const NvccOption& option) { return contains(option.value, "-fopenmp"); };
  return std::ranges::any_of(recipe.options, asks_for_it) ||
         std::ranges::any_of(recipe.sources, [](const SourceFile& source) { return contains(source.text, "<omp.h>"); });
}

std::optional<Finding> link(const Build& build, const std::vector<std::string>& objects) {
  Finished linked = run_linker(build, objects);
  if (linked.status == 0) return std::nullopt;
  const std::set<std::string> missing = missing_symbols(linked.output);
  std::vector<std::string> inputs = objects;
  for (const std::string& more : build.recipe.direct ? real_libraries(missing) : supply(build, missing))
    inputs.push_back(more);
  linked = run_linker(build, inputs);
  if (linked.status == 0) return std::nullopt;
  if (contains(linked.output, "cannot find -l"))
    throw SetupError("a library that this file needs is not installed:\n" + trim(linked.output));
  const std::set<std::string> undefined = missing_symbols(linked.output);
  return link_error(build.recipe, undefined.empty() ? "" : *undefined.begin(), linked.output);
}

}  // namespace pmpp
