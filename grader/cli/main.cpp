// The command line: how each command and option is spelt.
#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>

#include "base/errors.h"
#include "base/text.h"
#include "cli/classroom.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "judge/focus.h"

namespace pmpp::cli {
namespace {

void add_timeout(CLI::App& command, std::optional<Seconds>& timeout, const std::string& description) {
  const auto set = [&](double seconds) {
    if (!(seconds > 0)) throw CLI::ValidationError("--timeout must be a number of seconds above 0");
    timeout = Seconds(seconds);
  };
  command.add_option_function<double>("--timeout", set, description)->type_name("SECONDS");
}

void add_seed(CLI::App& command, std::optional<std::uint64_t>& seed) {
  const auto set = [&](const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed.emplace());
    if (error != std::errc() || end != text.data() + text.size())
      throw CLI::ValidationError("--seed must be a whole number from 0 to 2^64 - 1");
  };
  command.add_option_function<std::string>("--seed", set, "Makes the inputs; random unless given")->type_name("N");
}

void add_device(CLI::App& command, DeviceChoice& device) {
  const auto set = [&](const std::string& name) {
    device = name == "auto" ? DeviceChoice::Auto : name == "gpu" ? DeviceChoice::Gpu : DeviceChoice::Emulator;
  };
  command.add_option_function<std::string>("--device", set, "The emulator always runs; a GPU adds the large cases")
      ->check(CLI::IsMember({"auto", "emulator", "gpu"}));
}

void add_html(CLI::App& command, std::string& file) {
  command.add_option("--html", file, "Also write a web page with pictures")->type_name("FILE");
}

void add_exercise(CLI::App& command, std::string& exercise) {
  command.add_option("exercise", exercise, "Your first unfinished one, unless given")->type_name("EXERCISE");
}

void add_chosen_exercise(CLI::App& command, std::string& exercise) {
  command.add_option("--exercise", exercise, "The exercise of a file that is not named after one")->type_name("NAME");
}

void add_gpu(CLI::App& command, std::string& gpu) {
  command.add_option("--gpu", gpu, "The GPU to predict times for; " + gpu + " unless given")->type_name("NAME");
}

/// A GPU that is named decides the architecture too: Hopper's, or else compute capability 8.0.
void add_named_gpu(CLI::App& command, const std::string& purpose,
                   const std::function<void(const std::string&, bool)>& set) {
  const auto named = [set](const std::string& name) { set(name, timing::gpu_named(name).is_hopper()); };
  command.add_option_function<std::string>("--gpu", named, purpose)->type_name("NAME");
}

constexpr const char* TO_EMULATE = "With h100, build and emulate the code for Hopper";

void add_check(CLI::App& app, int& exit_code) {
  static CheckArguments arguments;
  CLI::App& command = *app.add_subcommand("check", "Grade files, folders or exercises");
  command
      .add_option("targets", arguments.targets,
                  "What to grade, or a chapter's number; with none, your first unfinished exercise")
      ->type_name("FILE|FOLDER|EXERCISE");
  add_chosen_exercise(command, arguments.exercise);
  add_device(command, arguments.device);
  add_named_gpu(command, TO_EMULATE, [](const std::string&, bool is_hopper) { arguments.for_hopper = is_hopper; });
  add_seed(command, arguments.seed);
  command.add_option("--case", arguments.only_case, "Run only this case, or any sizes that the task allows")
      ->type_name("NAME");
  command.add_flag("--show-output", arguments.shows_output, "Show all that it prints, on a pass too");
  add_timeout(command, arguments.timeout, "Time limit for each call of solve");
  command.add_flag("--json", arguments.json, "Print JSON instead of text");
  command.add_option("--junit", arguments.junit, "Also write JUnit XML")->type_name("FILE");
  add_html(command, arguments.html);
  command.callback([&] { exit_code = check_command(arguments); });
}

void add_bench(CLI::App& app, int& exit_code) {
  static CheckArguments arguments;
  CLI::App& command = *app.add_subcommand("bench", "Time on a GPU, beside the library and the hardware's limit");
  command.add_option("targets", arguments.targets, "What to time")->type_name("FILE|FOLDER|EXERCISE");
  add_chosen_exercise(command, arguments.exercise);
  add_seed(command, arguments.seed);
  command.add_option("--case", arguments.only_case, "Time only this shape")->type_name("NAME");
  add_timeout(command, arguments.timeout, "Time limit for each call of solve");
  command.add_flag("--json", arguments.json, "Print JSON instead of text");
  command.callback([&] { exit_code = bench_command(arguments); });
}

void add_profile(CLI::App& app, int& exit_code) {
  static ProfileArguments arguments;
  CLI::App& command = *app.add_subcommand("profile", "Predict the time and what limits it, with no GPU");
  command.add_option("targets", arguments.targets, "What to profile")->type_name("FILE|FOLDER|EXERCISE");
  add_chosen_exercise(command, arguments.exercise);
  add_gpu(command, arguments.gpu);
  command.add_option("--case", arguments.only_case, "A benchmark shape; the headline unless given")->type_name("NAME");
  command.add_flag("--json", arguments.json, "Print JSON instead of text");
  add_html(command, arguments.html);
  command.callback([&] { exit_code = profile_command(arguments); });
}

void add_calibrate(CLI::App& app, int& exit_code) {
  static std::string name = "mine";
  CLI::App& command = *app.add_subcommand("calibrate", "Measure this machine's GPU, for profile to predict");
  command.add_option("name", name, "What --gpu is to call it; mine unless given")->type_name("NAME");
  command.callback([&] { exit_code = calibrate_command(name); });
}

/// Takes out of the words what is for the program and what is for the compiler.
RunOptions take_foreign_words(std::vector<std::string>& words) {
  RunOptions options;
  if (words.empty() || (words.front() != "run" && words.front() != "trace")) return options;
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) options.arguments.assign(dashes + 1, words.end());
  const std::vector<NvccOption> all = parse_nvcc_options({words.begin(), dashes});
  words.clear();
  for (const NvccOption& option : all) {
    if (option.role == NvccOption::Role::Unknown || option.role == NvccOption::Role::StopsEarly) {
      words.insert(words.end(), option.words.begin(), option.words.end());
    } else {
      options.compiler_options.push_back(option);
    }
  }
  return options;
}

void add_preprocessor(CLI::App& command, RunOptions& options) {
  command.add_option("-I", options.include_folders, "Look for headers here too")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_option("-D", options.definitions, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
}

void add_run(CLI::App& app, int& exit_code, const RunOptions& foreign) {
  static RunArguments arguments;
  arguments.options = foreign;
  CLI::App& command = *app.add_subcommand("run", "Run any CUDA program on the emulator, with every check");
  command.add_option("files", arguments.options.files, "Its source files, or a program that pmpp nvcc has built")
      ->type_name("FILE.cu")
      ->required();
  add_preprocessor(command, arguments.options);
  add_named_gpu(command, "The GPU to predict times for; naming h100 also runs the code for Hopper",
                [](const std::string& name, bool is_hopper) {
                  arguments.options.gpu = name;
                  arguments.options.for_hopper = is_hopper;
                });
  command.add_option("--devices", arguments.options.devices, "How many GPUs it finds; 2 unless given")
      ->type_name("N")
      ->check(CLI::Range(1U, MAX_DEVICES).description(""));
  command.add_option("--report", arguments.report, "Write findings and counters as JSON")->type_name("FILE");
  add_html(command, arguments.html);
  add_timeout(command, arguments.options.timeout, "Time limit for the program");
  command.footer(
      "It takes nvcc's usual options too, such as -O3 and -lcublas. Whatever follows -- is passed to the program.");
  command.callback([&] { exit_code = run_command(arguments); });
}

void add_trace(CLI::App& app, int& exit_code, const RunOptions& foreign) {
  static TraceArguments arguments;
  arguments.program = foreign;
  Focus& focus = arguments.focus;
  CLI::App& command = *app.add_subcommand("trace", "Show one thread's way through the source, with its values");
  command.add_option("targets", arguments.targets, "A file or an exercise, or the source files of a program")
      ->type_name("FILE|EXERCISE");
  add_chosen_exercise(command, arguments.exercise);
  command
      .add_option("--case", arguments.only_case,
                  "Any sizes that the task allows; a small case that fails, unless given")
      ->type_name("NAME");
  add_seed(command, arguments.seed);
  CLI::Option* element =
      command.add_option("--element", focus.element, "Follow the last thread to write this")->type_name("'c[3][7]'");
  const auto add_place = [&](const std::string& name, std::optional<Dim3>& place, const std::string& description) {
    const auto set = [&place, name](const std::string& text) { place = place_named(name, text); };
    command.add_option_function<std::string>(name, set, description)->type_name("X,Y,Z")->excludes(element);
  };
  add_place("--block", focus.block, "Follow a thread of this block");
  add_place("--thread", focus.thread, "Follow this thread");
  command
      .add_option_function<int>(
          "--launch", [&](int number) { focus.launch = number - 1; }, "Only in this launch, from 1")
      ->type_name("N")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->excludes(element);
  add_named_gpu(command, TO_EMULATE,
                [](const std::string&, bool is_hopper) { arguments.focus.for_hopper = is_hopper; });
  add_preprocessor(command, arguments.program);
  command.add_flag("--json", arguments.json, "Print JSON instead of text");
  command.add_option("--replay", arguments.replay)->group("");
  command.footer("For a program it takes nvcc's usual options too, and passes on whatever follows --.");
  command.callback([&] { exit_code = trace_command(arguments); });
}

void add_serve(CLI::App& app, int& exit_code) {
  static ServeArguments arguments;
  CLI::App& command = *app.add_subcommand("serve", "Work in a browser: lesson, editor, verdict and a replay");
  add_exercise(command, arguments.exercise);
  command
      .add_option_function<int>(
          "--port", [&](int port) { arguments.port = port; }, "8765 or the next free one, unless given; 0 is any")
      ->type_name("N")
      ->check(CLI::Range(0, 65535).description(""));
  command.add_flag("--no-browser{false}", arguments.opens_browser, "Only print the address");
  command.callback([&] { exit_code = serve_command(arguments); });
}

/// Only for its help: its words are nvcc's, and are not parsed here.
void add_nvcc(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("nvcc", "Stand in for nvcc in a build, whose programs then run on the emulator");
  command.add_flag("--print-path")
      ->description("Print a folder to put first on PATH, for CMake or a build that calls nvcc by name");
  command.footer("Any other words are nvcc's, as in: make NVCC='pmpp nvcc'");
  command.callback([] { throw CLI::CallForHelp(); });
}

void add_list(CLI::App& app, int& exit_code) {
  static bool json = false;
  CLI::App& command = *app.add_subcommand("list", "Show the exercises, with your progress and goals");
  command.add_flag("--json", json, "Print JSON instead of text");
  command.callback([&] { exit_code = list_command(json); });
}

void add_watch(CLI::App& app, int& exit_code) {
  static std::string exercise;
  static DeviceChoice device = DeviceChoice::Auto;
  CLI::App& command = *app.add_subcommand("watch", "Grade your exercise each time you save it");
  add_exercise(command, exercise);
  add_device(command, device);
  command.footer("Keys: h hint, n next, p previous, l list, r run again, q quit.");
  command.callback([&] { exit_code = watch_command(exercise, device); });
}

void add_hint(CLI::App& app, int& exit_code) {
  static HintArguments arguments;
  CLI::App& command = *app.add_subcommand("hint", "Show one more hint");
  add_exercise(command, arguments.exercise);
  command.add_option("--number", arguments.number, "Show the hints up to this one")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""));
  command.callback([&] { exit_code = hint_command(arguments); });
}

void add_reset(CLI::App& app, int& exit_code) {
  static std::string exercise;
  CLI::App& command = *app.add_subcommand("reset", "Start an exercise again, keeping a copy of your file");
  add_exercise(command, exercise);
  command.callback([&] { exit_code = reset_command(exercise); });
}

void add_init(CLI::App& app, int& exit_code) {
  static std::string folder;
  CLI::App& command = *app.add_subcommand("init", "Make a workspace, or add new exercises to one");
  command.add_option("folder", folder, "The workspace that you are in, unless given")->type_name("FOLDER");
  static std::string path;
  command.add_option("--path", path, "The order of the exercises: chapters, book, course or attention")
      ->type_name("NAME");
  command.callback([&] { exit_code = init_command(folder, path); });
}

void require_known_command(CLI::App& app, const std::string& word) {
  std::string names;
  for (const CLI::App* command : app.get_subcommands([](const CLI::App*) { return true; })) {
    if (word.starts_with('-') || command->check_name(word)) return;
    if (!command->get_group().empty()) names += " " + command->get_name();
  }
  throw SetupError("there is no command called " + word + ". The commands are:\n " + names);
}

int carry_out(std::vector<std::string> words) {
  const bool wants_help = words.size() == 1 || (words.size() == 2 && (words[1] == "--help" || words[1] == "-h"));
  if (!words.empty() && words.front() == "nvcc" && !wants_help) return nvcc_command({words.begin() + 1, words.end()});
  const RunOptions foreign = take_foreign_words(words);
  CLI::App app("Grades CUDA code, with or without a GPU.", "pmpp");
  app.set_version_flag("--version", std::string("pmpp ") + PMPP_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Exit codes: 0 pass, 1 fail, 2 wrong usage or a broken set-up, 3 unsupported.");
  int exit_code = BAD_SETUP;
  add_init(app, exit_code);
  add_check(app, exit_code);
  add_watch(app, exit_code);
  add_hint(app, exit_code);
  add_list(app, exit_code);
  add_reset(app, exit_code);
  add_serve(app, exit_code);
  add_run(app, exit_code, foreign);
  add_trace(app, exit_code, foreign);
  add_nvcc(app);
  add_profile(app, exit_code);
  add_bench(app, exit_code);
  add_calibrate(app, exit_code);
  add_classroom_commands(app, exit_code);
  app.add_subcommand("doctor", "Check the set-up")->callback([&] { exit_code = doctor_command(); });
  try {
    if (!words.empty() && words.front() == "help") {
      words.erase(words.begin());
      words.emplace_back("--help");
    }
    if (!words.empty()) require_known_command(app, words.front());
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? PASSED : BAD_SETUP;
  }
  if (app.get_subcommands().empty()) print(app.help(), stderr);
  return exit_code;
}

}  // namespace
}  // namespace pmpp::cli

int main(int argc, char** argv) {
  using namespace pmpp;
  catch_interrupts();
  try {
    const int exit_code = cli::carry_out({argv + 1, argv + argc});
    throw_if_interrupted();
    return exit_code;
  } catch (const Interrupted& interrupted) {
    if (interrupted.signal != SIGPIPE) cli::print("pmpp: interrupted\n", stderr);
    return 128 + interrupted.signal;
  } catch (const std::exception& error) {
    cli::warn(error.what());
    return cli::BAD_SETUP;
  }
}
