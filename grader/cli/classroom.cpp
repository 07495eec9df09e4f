// How the instructor's commands and their options are spelt.
#include "cli/classroom.h"

#include <CLI/CLI.hpp>

#include "base/installation.h"
#include "classroom/words.h"
#include "classroom/work/examine.h"
#include "cli/classroom/commands.h"
#include "cli/commands.h"

namespace pmpp::cli {
namespace {

using classroom::Autograder;

void add_autograder(CLI::App& command, Autograder& platform) {
  const auto set = [&](const std::string& name) {
    platform = name == "gradescope" ? Autograder::Gradescope : Autograder::PrairieLearn;
  };
  command.add_option_function<std::string>("platform", set, "Where it will run")
      ->transform(CLI::IsMember({"gradescope", "prairielearn"}, CLI::ignore_case))
      ->required();
}

/// Those that `grade` and `regrade` share. Gives the one for Slurm.
CLI::Option* add_marking_options(CLI::App& command, GradeArguments& arguments) {
  classroom::GradeOptions& options = arguments.options;
  classroom::Placement& placement = arguments.placement;
  command.add_option("--rubric", options.files.rubric, "How to mark, in TOML")->type_name("FILE");
  CLI::Option* gradebook =
      command.add_option("--gradebook", options.files.gradebook, "The platform's export or a roster, to fill in")
          ->type_name("FILE");
  command.add_option("--column", options.files.column, "Which of its columns to fill")
      ->type_name("HEADING")
      ->needs(gradebook);
  command.add_option("--groups", options.files.groups, "Who is in which group: Canvas's export, or a list")
      ->type_name("FILE");
  command.add_option("--past", options.files.past, "Marks or a download of an earlier year, to look for copies in")
      ->type_name("PATH")
      ->allow_extra_args(false);
  options.finds_copies = true;
  command.add_flag_callback("--no-copies", [&] { options.finds_copies = false; }, "Do not look for copies");
  command.add_option("--jobs", placement.jobs, "How many files to check at once; one for each core unless given")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N");
  command.add_option("--isolation", placement.isolation, "optional goes ahead even if submissions cannot be isolated")
      ->check(CLI::IsMember({"auto", "bubblewrap", "landlock", "optional"}));
  CLI::Option* slurm = command.add_flag("--slurm", placement.slurm, "Spread the work over a Slurm job array");
  command.add_option("--sbatch", placement.sbatch_options, "An option for sbatch, as in --sbatch=--time=30")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->needs(slurm);
  command.footer("Exit codes: 0 everyone has a mark, 2 wrong usage or a broken set-up, 3 some need a person's look.");
  return slurm;
}

void add_grade(CLI::App& app, int& exit_code) {
  static GradeArguments arguments;
  classroom::GradeOptions& options = arguments.options;
  CLI::App& command = *app.add_subcommand("grade", "Grade a class, from its download to its gradebook");
  command
      .add_option("submissions", options.files.submissions,
                  "From Canvas, Moodle or Blackboard, or a folder for each student")
      ->type_name("ARCHIVE|FOLDER")
      ->check([](const std::string& path) { return path.empty() ? "the name is empty" : ""; })
      ->required();
  command.add_option("--out", options.out, "Where to write. A run into the same folder resumes or rescores")
      ->type_name("FOLDER")
      ->required();
  add_marking_options(command, arguments);
  const auto set_seed = [&](const std::string& text) {
    if (!classroom::is_digits(text) || text.size() > 15) throw CLI::ValidationError("--seed must have 1 to 15 digits");
    options.seed = std::stoull(text);
  };
  command.add_option_function<std::string>("--seed", set_seed, "Makes everyone's inputs; random unless given")
      ->type_name("N");
  command
      .add_option_function<std::string>(
          "--device", [&](const std::string& name) { options.on_gpu = name == "gpu"; },
          "A GPU adds the large cases; the emulator alone unless given")
      ->check(CLI::IsMember({"emulator", "gpu"}));
  command.callback([&] { exit_code = grade_command(arguments); });
}

void add_regrade(CLI::App& app, int& exit_code) {
  static GradeArguments arguments;
  classroom::GradeOptions& options = arguments.options;
  CLI::App& command = *app.add_subcommand("regrade", "Mark a graded class again, and show whose marks change and why");
  command.add_option("marks", options.out, "The folder that grade wrote")->type_name("FOLDER")->required();
  command.add_option("--student", options.scope.students, "Only this student or group, by id, login, address or name")
      ->type_name("WHO")
      ->allow_extra_args(false);
  command.add_option("--exercise", options.scope.exercises, "Only this exercise")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_option("--reason", options.reason, "Why, for the record of changes")->type_name("TEXT");
  command.add_flag("--again", options.checks_again, "Check the files again, even if nothing has changed");
  CLI::Option* slurm = add_marking_options(command, arguments);
  command.add_flag("--dry-run", arguments.is_dry_run, "Only show what would change")->excludes(slurm);
  command.callback([&] { exit_code = grade_command(arguments); });
}

void add_handouts(CLI::App& app, int& exit_code) {
  static fs::path folder;
  static fs::path out;
  CLI::App& course = *app.add_subcommand("course", "Make a course of 14 labs, with rubrics, handouts and workspaces");
  course.add_option("folder", folder, "A new one")->type_name("FOLDER")->required();
  course.callback([&] { exit_code = course_command(folder); });
  CLI::App& handout = *app.add_subcommand("handout", "Copy private exercises for students, without what is hidden");
  handout.add_option("folder", folder, "Yours, with its solutions")->type_name("FOLDER")->required();
  handout.add_option("--out", out, "A new folder")->type_name("FOLDER")->required();
  handout.callback([&] { exit_code = handout_command(folder, out); });
}

void add_bundle(CLI::App& app, int& exit_code) {
  static classroom::BundleOptions options;
  CLI::App& command = *app.add_subcommand("bundle", "Write an autograder for Gradescope or PrairieLearn");
  add_autograder(command, options.platform);
  command.add_option("exercises", options.exercises, "What to grade, unless the rubric says")->type_name("EXERCISE");
  command.add_option("--rubric", options.rubric, "How to mark, in TOML")->type_name("FILE");
  command.add_option("--out", options.out, "autograder.zip, or the folder prairielearn, unless given")
      ->type_name("PATH");
  command.add_option("--image", options.image, "The name under which you will publish PrairieLearn's image")
      ->type_name("NAME");
  command.add_flag("--for-students", options.for_students, "Leave out hidden cases, since students can read it");
  command.callback([&] { exit_code = bundle_command(options); });
}

/// A command that only the grader and its bundles call, which the help leaves out.
void add_inner(CLI::App& app, int& exit_code, const char* name, int count,
               void (*carry_out)(const std::vector<std::string>&)) {
  const auto run = [&exit_code, carry_out](const std::vector<std::string>& words) {
    carry_out(words);
    exit_code = PASSED;
  };
  app.add_subcommand(name)
      ->group("")
      ->add_option_function<std::vector<std::string>>("words", run)
      ->expected(count)
      ->required();
}

}  // namespace

void add_classroom_commands(CLI::App& app, int& exit_code) {
  using namespace classroom;
  using Words = const std::vector<std::string>&;
  add_grade(app, exit_code);
  add_regrade(app, exit_code);
  add_handouts(app, exit_code);
  add_bundle(app, exit_code);
  add_inner(app, exit_code, "grade-task", 3,
            [](Words words) { examine(Journal(words[0]), words[1], load_catalog(), isolation_named(words[2])); });
  add_inner(app, exit_code, JUDGE_COMMAND, 1, [](Words words) { judge_in_sandbox(words[0]); });
  add_inner(app, exit_code, "grade-batch", 4,
            [](Words words) { run_slurm_batch(Journal(words[0]), words[1], std::stoul(words[2]), words[3]); });
  // The container is the platform's own sandbox, and has too little memory for two compilers.
  add_inner(app, exit_code, "autograde", 3, [](Words words) {
    autograde(words[0] == "gradescope" ? Autograder::Gradescope : Autograder::PrairieLearn, words[1], words[2],
              load_catalog(), local_executor(1, "optional"));
  });
}

}  // namespace pmpp::cli
