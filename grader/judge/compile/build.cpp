#include "judge/compile/build.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <set>

#include "base/errors.h"
#include "base/text.h"
#include "emulator/gpu_model.h"
#include "judge/compile/cache.h"
#include "judge/compile/diagnostics.h"
#include "judge/compile/link.h"
#include "judge/compile/toolkit.h"
#include "judge/compile/wrapper.h"

namespace pmpp {
namespace {

constexpr Seconds COMPILE_LIMIT{300};
constexpr rlim_t COMPILER_MEMORY = rlim_t{8} << 30;

/// Files that use Thrust or CUB take too long to build for a second try.
bool expects_extended_lambdas(const Recipe& recipe) {
  if (recipe.extends_lambdas) return true;
  const auto asks = [](const NvccOption& option) { return option.name.ends_with("extended-lambda"); };
  const auto may_use = [](const SourceFile& source) {
    return contains(source.text, "thrust/") || contains(source.text, "cub/") ||
           contains(source.text, "EXTENDED_LAMBDA");
  };
  return std::ranges::any_of(recipe.options, asks) || std::ranges::any_of(recipe.sources, may_use);
}

std::vector<std::string> compile_options(const Recipe& recipe, const std::string& architecture) {
  std::vector<std::string> options = Build::nvcc();
  const auto add = [&](std::initializer_list<std::string> more) { options.insert(options.end(), more); };
  add({"-std=c++17", "-Xcompiler=-fPIC,-g1", "-Xptxas=-v", recipe.debug ? "-G" : "-lineinfo"});
  if (architecture.empty()) {
    // Unoptimised host code keeps the line of each call to the runtime.
    add({"-O0"});
    std::ranges::copy(emulator_target(recipe.for_hopper), std::back_inserter(options));
  } else {
    // The stand-in reads each kernel's parameters from its PTX.
    add({"-O2", "--no-compress", fmt::format("-gencode=arch=compute_{0},code=[compute_{0},sm_{0}]", architecture)});
  }
  if (expects_extended_lambdas(recipe)) add({"--extended-lambda"});
  if (uses_openmp(recipe)) add({"-Xcompiler=-fopenmp"});
  if (recipe.sources.size() > 1 || recipe.nests_launches) add({"-rdc=true"});
  if (!recipe.is_submission()) add({"-Xcompiler=-idirafter,pmpp_spare_headers"});
  for (std::size_t i = 0; i < recipe.include_folders.size(); ++i) add({"-I" + Recipe::link_name(i)});
  if (!recipe.definitions.empty()) add({"-include", "pmpp_definitions.h"});
  for (const NvccOption& given : recipe.options) {
    if (given.role != NvccOption::Role::Compiles || (given.name == "-rdc" && recipe.sources.size() > 1)) continue;
    if (given.name == "-O" || given.name == "-std" || given.name == "-rdc")
      std::erase_if(options, [&](const std::string& own) { return own.starts_with(given.name); });
    options.insert(options.end(), given.words.begin(), given.words.end());
  }
  return options;
}

void lay_out(const Build& build) {
  const Recipe& recipe = build.recipe;
  const fs::path& folder = build.folder.path();
  for (std::size_t i = 0; i < recipe.sources.size(); ++i)
    write_file(folder / recipe.copy_name(i), recipe.sources[i].text);
  for (std::size_t i = 0; i < recipe.include_folders.size(); ++i) {
    fs::create_directory_symlink(fs::absolute(recipe.include_folders[i]), folder / Recipe::link_name(i));
  }
  fs::create_directory_symlink(spare_headers_folder(), folder / "pmpp_spare_headers");
  // As options they would pass through a shell.
  std::string definitions;
  for (const std::string& one : recipe.definitions) {
    const std::size_t equals = one.find('=');
    definitions += fmt::format("#define {} {}\n", one.substr(0, equals),
                               equals == std::string::npos ? "1" : one.substr(equals + 1));
  }
  write_file(folder / "pmpp_definitions.h", definitions);
  if (recipe.is_submission()) write_file(folder / WRAPPER_FILE, wrapper_text(recipe));
}

Finished compile(const Build& build, const std::string& file, const std::string& architecture) {
  std::vector<std::string> arguments = compile_options(build.recipe, architecture);
  if (file.ends_with(".c")) std::erase_if(arguments, [](const std::string& one) { return contains(one, "-std=c++"); });
  arguments.insert(arguments.end(), {"-c", file, "-o", file + ".o", "-MMD", "-MF", file + ".d"});
  return build.run(arguments);
}

/// Whether nvcc, or a tool that it ran, was killed. A line of the user's that it quotes is indented, and cannot pass
/// for that.
bool was_stopped(const Finished& failed) {
  const std::vector<std::string> lines = split(failed.output, '\n');
  return WIFSIGNALED(failed.status) || lines.empty() || std::ranges::any_of(lines, [](const std::string& line) {
           return line == "Killed" || line == "Terminated" ||
                  (line.starts_with("nvcc error") && (contains(line, "signal 9") || contains(line, "signal 15")));
         });
}

/// Tells a mistake in the user's file from a wrong `solve` and a broken compiler.
Finding explain_failure(const Build& build, const std::string& file, Finished failed) {
  const Recipe& recipe = build.recipe;
  if (failed.timed_out) {
    return {.kind = Kind::CompileError,
            .message = fmt::format("the compiler had not finished after {} seconds", COMPILE_LIMIT.count())};
  }
  if (was_stopped(failed)) {
    throw_if_interrupted();
    throw SetupError("the compiler was stopped from outside, perhaps for want of memory");
  }
  if (auto unsupported = unsupported_construct(recipe, failed.output)) return *unsupported;
  if (file == WRAPPER_FILE &&
      (contains(failed.output, WRAPPER_FILE + std::string("(")) || !names_a_line(recipe, failed.output))) {
    const Finished alone = compile(build, recipe.copy_name(0), recipe.architecture);
    if (alone.status == 0 && !contains(failed.output, WRAPPER_FILE))
      throw SetupError("the compiler failed:\n" + trim(failed.output));
    if (alone.status == 0) return wrong_solve(recipe, !contains(failed.output, "\"solve\" is undefined"));
    failed = alone;
  }
  if (!names_a_line(recipe, failed.output)) {
    write_file(build.folder.path() / "pmpp_probe.cu", "__global__ void probe() {}\n");
    const Finished probe = compile(build, "pmpp_probe.cu", recipe.architecture);
    if (probe.status != 0)
      throw SetupError(
          fmt::format("{} cannot compile even an empty kernel:\n{}", toolkit().nvcc.string(), trim(probe.output)));
  }
  return compile_error(recipe, failed.output);
}

void note_registers(BuildNotes& notes, const std::string& output) {
  std::string kernel;
  std::string function;
  for (const std::string& line : split(output, '\n')) {
    if (contains(line, "Compiling entry function")) kernel = between(line, "function '", "'");
    const auto number = [&](const char* before, const char* after) {
      return static_cast<int>(std::strtol(between(line, before, after).c_str(), nullptr, 10));
    };
    if (contains(line, " bytes stack frame")) notes.frames[function] = number(" ", " bytes stack frame");
    function = between(line + "\n", "Function properties for ", "\n");
    const std::array spills = {number("stack frame, ", " bytes spill stores"),
                               number("spill stores, ", " bytes spill loads")};
    if (spills[0] + spills[1] > 0 && !kernel.empty()) notes.spills[kernel] = spills;
    const std::string count = between(line, ": Used ", " registers");
    if (!count.empty() && !kernel.empty()) notes.registers[std::exchange(kernel, {})] = number(": Used ", " registers");
  }
}

void note_headers(Build& build, const std::string& file) {
  const fs::path rule = build.folder.path() / (file + ".d");
  if (!fs::exists(rule)) return;
  // The rule has one file on each line.
  for (const std::string& line : split(replace_all(read_file(rule), " \\\n", "\n"), '\n')) {
    const std::string path = replace_all(trim(line), "\\ ", " ");
    const fs::path real = build.recipe.resolve(path);
    const bool through_link = real != path;
    if (!through_link && (!real.is_absolute() || toolkit().owns(path))) continue;
    if (fs::is_regular_file(real)) build.notes.headers[path] = decode_text(read_file(real));
  }
}

/// Only Hopper has a use for one. Code that asks which GPU it has may well do without.
bool always_makes_a_tensor_map(const Build& build, const std::string& object) {
  const auto asks = [](const std::string& text) {
    return contains(text, "ComputeCapability") || contains(text, ".major");
  };
  return std::ranges::none_of(build.recipe.sources, asks, &SourceFile::text) &&
         std::ranges::none_of(build.notes.headers | std::views::values, asks) &&
         contains(read_file(build.folder.path() / object), "cuTensorMapEncodeTiled");
}

std::optional<Finding> compile_and_link(Build& build) {
  const Recipe& recipe = build.recipe;
  std::vector<std::string> objects;
  for (std::size_t i = 0; i < recipe.sources.size(); ++i) {
    const std::string file = recipe.is_submission() ? WRAPPER_FILE : recipe.copy_name(i);
    Finished compiled = compile(build, file, recipe.architecture);
    if (compiled.status != 0 && !compiled.timed_out && !was_stopped(compiled) && !expects_extended_lambdas(recipe)) {
      build.recipe.extends_lambdas = true;
      compiled = compile(build, file, recipe.architecture);
    }
    if (compiled.status != 0 && recipe.is_for_emulator() && needs_relocatable_code(compiled.output)) {
      build.recipe.nests_launches = true;
      compiled = compile(build, file, recipe.architecture);
    }
    if (compiled.status == 0) note_headers(build, file);
    if (recipe.is_for_emulator() && !recipe.for_hopper && !compiled.timed_out &&
        (compiled.status == 0 ? always_makes_a_tensor_map(build, file + ".o")
                              : may_need_newer_gpu(recipe, compiled.output))) {
      build.recipe.for_hopper = true;
      build.notes = {.needs_hopper = true};
      return compile_and_link(build);
    }
    if (compiled.status != 0) return explain_failure(build, file, compiled);
    note_registers(build.notes, compiled.output);
    build.notes.warns_of_unset_variable |= contains(compiled.output, "is used before its value is set");
    objects.push_back(file + ".o");
  }
  if (auto mistake = solve_is_a_kernel(recipe, build.notes.registers)) return mistake;
  return link(build, objects);
}

}  // namespace

std::map<std::string, timing::KernelResources> BuildNotes::resources() const {
  std::map<std::string, timing::KernelResources> all;
  for (const auto& [kernel, count] : registers) all[kernel].registers = count;
  for (const auto& [kernel, bytes] : spills) all[kernel] = {all[kernel].registers, bytes[0], bytes[1]};
  return all;
}

std::vector<std::string> emulator_target(bool for_hopper) {
  return {"--no-compress",
          fmt::format("-gencode=arch=compute_{0},code=[compute_{0},sm_{0}]", for_hopper ? "90a" : "80")};
}

std::vector<std::string> Build::nvcc() { return {toolkit().nvcc, "-ccbin", toolkit().host_compiler}; }

Finished Build::run(std::vector<std::string> arguments) const {
  Command command{
      .arguments = std::move(arguments),
      .folder = folder.path(),
      .variables = {{"TMPDIR", folder.path()}, {"LC_ALL", "C"}, {"NVCC_PREPEND_FLAGS", ""}, {"NVCC_APPEND_FLAGS", ""}},
      .limits = {{RLIMIT_DATA, COMPILER_MEMORY}, {RLIMIT_CORE, 0}}};
  if (recipe.confine) recipe.confine(command);
  return run_command(std::move(command), COMPILE_LIMIT);
}

bool assemble_for(Build& build, int capability) {
  if (build.recipe.for_hopper) return emulator::GpuModel{.capability = capability}.is_hopper();
  const std::string binary = read_file(build.binary());
  std::string ptx = "\n.version " + between(binary, "\n.version ", std::string_view("\0", 1));
  if (capability < 80) ptx = replace_all(ptx, ".target sm_80", fmt::format(".target sm_{}", capability));
  write_file(build.folder.path() / "pmpp_kernels.ptx", ptx);
  const Finished assembled = build.run({toolkit().ptxas(), "-v", fmt::format("-arch=sm_{}", capability),
                                        "pmpp_kernels.ptx", "-o", "pmpp_kernels.cubin"});
  if (assembled.status != 0) return false;
  build.notes.spills.clear();
  note_registers(build.notes, assembled.output);
  return true;
}

std::unique_ptr<Build> adopt_program(const fs::path& program) {
  auto made = std::make_unique<Build>(Recipe{.program = fs::absolute(program)});
  const std::string binary = read_file(program);
  if (!contains(binary, "pmpp_bind"))
    throw SetupError(program.string() + " is a program that pmpp nvcc has not built. Give its source files instead.");
  constexpr std::string_view START = "\n.version ";
  std::set<std::string_view> seen;
  for (std::size_t at = binary.find(START); at != std::string::npos; at = binary.find(START, at + 1)) {
    const std::string_view ptx(&binary[at]);
    if (!seen.insert(ptx).second) continue;
    const bool for_hopper = contains(ptx, "\n.target sm_90a");
    made->recipe.for_hopper |= for_hopper;
    write_file(made->folder.path() / "pmpp_kernels.ptx", ptx);
    // Relocatable code is told by what it leaves undefined.
    for (const char* how : {"-O3", "-c"}) {
      const Finished assembled = made->run({toolkit().ptxas(), "-v", for_hopper ? "-arch=sm_90a" : "-arch=sm_80", how,
                                            "pmpp_kernels.ptx", "-o", "pmpp_kernels.cubin"});
      note_registers(made->notes, assembled.output);
      if (assembled.status == 0) break;
    }
  }
  return made;
}

std::unique_ptr<Build> build_kernels(const fs::path& source, const std::string& architecture) {
  auto made = std::make_unique<Build>(Recipe{.sources = {read_source(source)}, .architecture = architecture});
  const std::string key =
      fmt::format("kernels {}.{} {}\n{}", toolkit().major, toolkit().minor, architecture, made->recipe.sources[0].text);
  if (fetch_build(key, *made)) return made;
  lay_out(*made);
  std::vector<std::string> arguments = Build::nvcc();
  arguments.insert(arguments.end(),
                   {"-cubin", "-arch=sm_" + architecture, made->recipe.copy_name(0), "-o", made->binary()});
  const Finished compiled = made->run(arguments);
  if (compiled.status != 0)
    throw SetupError(fmt::format("cannot compile {}:\n{}", source.string(), trim(compiled.output)));
  store_build(key, *made);
  return made;
}

std::unique_ptr<Build> build(Recipe recipe) {
  auto made = std::make_unique<Build>(std::move(recipe));
  const Recipe& kept = made->recipe;
  std::string key = fmt::format("{} {}.{}\n{}\n", PMPP_VERSION, toolkit().major, toolkit().minor,
                                kept.is_submission() ? wrapper_text(kept) : "");
  for (const std::string& option : compile_options(kept, kept.architecture)) key += option + "\n";
  for (const NvccOption& option : kept.options) key += option.name + option.value + "\n";
  for (const std::string& definition : kept.definitions) key += definition + "\n";
  for (std::size_t i = 0; i < kept.sources.size(); ++i)
    key += fmt::format("{} {}\n{}", kept.copy_name(i), kept.sources[i].text.size(), kept.sources[i].text);
  key += kept.direct ? "direct" : std::to_string(fs::file_size(stand_in_library()));

  if (fetch_build(key, *made)) {
    made->recipe.for_hopper |= made->notes.needs_hopper;
    return made;
  }
  lay_out(*made);
  made->failure = compile_and_link(*made);
  if (!made->failure) store_build(key, *made);
  return made;
}

}  // namespace pmpp
