#include "judge/run.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/errors.h"
#include "base/machine.h"
#include "judge/compile/link.h"
#include "judge/compile/source_map.h"
#include "judge/devices/endings.h"
#include "judge/flat_indices.h"
#include "judge/running_launch.h"
#include "protocol/server.h"
#include "timing/live_clock.h"

namespace pmpp {
namespace {

Recipe recipe_for(const RunOptions& options) {
  Recipe recipe{.definitions = options.definitions,
                .options = options.compiler_options,
                .for_hopper = options.for_hopper || asks_for_hopper(options.compiler_options),
                .debug = options.inspector != nullptr};
  for (NvccOption& option : recipe.options) {
    // The compiler runs in a folder of its own.
    if ((option.name == "-include" || option.name == "-isystem") && fs::exists(option.value))
      option.words = {option.name, fs::absolute(option.value)};
    if (option.name == "-std") option.words = {"-std=" + option.value};
  }
  for (const fs::path& file : options.files) {
    recipe.sources.push_back(read_source(file));
    const fs::path folder = fs::absolute(file).parent_path();
    if (std::ranges::count(recipe.include_folders, folder) == 0) recipe.include_folders.push_back(folder);
  }
  for (const fs::path& folder : options.include_folders) {
    if (!fs::is_directory(folder)) throw SetupError("there is no folder " + folder.string() + ", which -I names");
    recipe.include_folders.push_back(fs::absolute(folder));
  }
  return recipe;
}

constexpr u64 MOST_DEVICE_BYTES = u64{8} << 30;

/// Its limits are those that every program is checked against. What a program sizes its grids by, or turns cycles into
/// seconds with, is that of the GPU whose times it sees.
emulator::GpuModel device_for(const emulator::GpuModel& timed, const Build& built) {
  emulator::GpuModel device{.multiprocessors = timed.multiprocessors, .l2_bytes = timed.l2_bytes, .rates = timed.rates};
  // The checks may need twice as much again as the arrays do.
  device.memory_bytes = std::clamp(usable_memory() / 3 >> 30 << 30, device.memory_bytes, MOST_DEVICE_BYTES);
  return built.recipe.for_hopper ? device.as_hopper() : device;
}

/// `check` settles these in an unoptimised build. A program may not be safe to run twice, so its user must.
void advise_on_moved_code(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    if (finding.sign != Sign::MovedByTheCompiler || !finding.fails()) continue;
    finding.advice += "\nnvcc has moved this. If the source never does it, a run with -G finds nothing.";
  }
}

bool is_a_program(const fs::path& file) {
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\177ELF";
}

Command command_for(const Build& built, const RunOptions& options) {
  Command command{.arguments = {built.binary()}, .descriptors = {{STDOUT_FILENO, options.output}}, .interactive = true};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(), options.arguments.end());
  if (!built.recipe.program.empty())
    command.variables["LD_PRELOAD"] = heap_library().filename().string() + ":" + stand_in_library().filename().string();
  return command;
}

/// For a program that was stopped `when`, such as "after 5 seconds". `call` is where its host code was.
Finding describe_stop(const RunningLaunch& running, const std::string& when, const Location& call) {
  Finding finding{.kind = Kind::Timeout, .locations = {call}};
  const bool is_on_device = running.is_running() || running.is_in_a_library();
  finding.locations[0].note = is_on_device ? "this call had not returned" : "this was running";
  if (is_on_device) {
    finding.message = fmt::format("the program was stopped {}, in {}", when,
                                  running.is_running() ? running.describe() : "a library's call");
    if (running.is_running()) finding.locations.insert(finding.locations.begin(), running.place());
    finding.advice = "The emulator is thousands of times as slow as a GPU. Try a smaller size, or fewer rounds.";
  } else {
    finding.message = fmt::format("the program was stopped {}, in host code, after {} launch{}", when,
                                  running.launches(), running.launches() == 1 ? "" : "es");
    finding.advice = "Check that each loop's condition can become false. Slow host code is quicker with -O2.";
  }
  return finding;
}

/// Serves the program until it ends or the device halts.
void serve_program(Session& session, Driver& driver, emulator::Emulator& device, const RunningLaunch& running,
                   RunResult& result) {
  const auto stop = [&](const std::string& when) {
    device.log().add(describe_stop(running, when, device.sources().locate(session.interrupt())));
  };
  try {
    try {
      serve(session, driver);
      session.hang_up(Seconds(5));
    } catch (const ChannelBroken&) {
      const std::optional<int> status = session.hang_up(FOR_EVER);
      if (status && WIFEXITED(*status)) {
        result.exit_code = WEXITSTATUS(*status);
        return;
      }
      device.log().add(describe_death(session, device.sources(), &device, ""));
    } catch (const OutOfTime& late) {
      stop(fmt::format("after {:.3g} seconds", late.limit.count()));
    }
  } catch (const Interrupted& interrupted) {
    forget_interrupt();
    result.interrupted_by = interrupted.signal;
    stop("from outside");
  }
}

}  // namespace

RunResult run_program(const RunOptions& options) {
  const emulator::GpuModel gpu = timing::gpu_named(options.gpu);
  const std::unique_ptr<Build> built = options.files.size() == 1 && is_a_program(options.files[0])
                                           ? adopt_program(options.files[0])
                                           : build(recipe_for(options));
  SourceMap sources(*built);
  if (options.on_start) options.on_start();
  if (built->failure) return {.findings = {*built->failure}, .sources = sources.texts()};

  Session session(command_for(*built, options));
  session.start_clock({.wall = options.timeout.value_or(FOR_EVER)});
  timing::Meter meter(gpu, built->notes.resources(), timing::METERED_BLOCKS);
  RunningLaunch running(options.progress);
  emulator::Emulator device({.gpu = device_for(gpu, *built),
                             .devices = options.devices,
                             .sources = sources.sources(),
                             .registers = built->notes.registers,
                             .frames = built->notes.frames,
                             .shared_file = session.shared_file(),
                             .heartbeat =
                                 [&] {
                                   running.heartbeat();
                                   session.heartbeat();
                                 },
                             .repeats_work = options.inspector == nullptr,
                             .observers = {&meter, &running},
                             .stepper = options.inspector,
                             .on_race =
                                 [&](const emulator::Race& race) {
                                   if (options.inspector != nullptr) options.inspector->on_race(race);
                                 }});
  if (options.inspector != nullptr) options.inspector->on_start(device.sources(), {});
  timing::LiveClock clock(device, meter, gpu, [&] { return 1e6 * session.cpu_time().count(); });
  RunResult result{.predicted_for = gpu.title, .needs_hopper = built->notes.needs_hopper};
  serve_program(session, clock, device, running, result);
  dprintf(options.output, "%s", device.machine().printed.c_str());
  if (result.exit_code == 0 && !device.log().has_error()) device.report_leaks(0);
  result.findings = with_flat_indices_named(device.log().findings(), sources.texts());
  advise_on_moved_code(result.findings);
  result.profile = device.profiler().take();
  result.sources = sources.texts();
  result.kernel_microseconds = clock.kernel_microseconds();
  return result;
}

}  // namespace pmpp
