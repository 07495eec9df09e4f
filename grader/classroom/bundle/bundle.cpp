#include "classroom/bundle/bundle.h"

#include <fmt/format.h>
#include <link.h>
#include <sys/utsname.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/installation.h"
#include "base/text.h"
#include "classroom/bundle/zip.h"
#include "classroom/handouts/hidden.h"
#include "classroom/prediction.h"
#include "classroom/speed.h"
#include "classroom/words.h"
#include "course/targets.h"
#include "report/json.h"

namespace pmpp::classroom {
namespace {

/// The longest that PrairieLearn allows.
constexpr int PRAIRIELEARN_SECONDS = 600;

void copy_into(const fs::path& file, const fs::path& folder, const fs::path& name = {}) {
  fs::create_directories(folder);
  fs::copy_file(file, folder / (name.empty() ? file.filename() : name), fs::copy_options::skip_existing);
}

std::string rubric_text(const BundleOptions& options, const Catalog& catalog) {
  std::string text =
      options.rubric.empty() ? fmt::format("format = {}\n", RUBRIC_FORMAT) : read_source(options.rubric).text;
  const bool names_exercises = !read_rubric(options.rubric, catalog).exercises.empty();
  if (options.exercises.empty()) return text;
  if (names_exercises) throw SetupError("name the exercises in the rubric or on the command line, not in both");
  std::string list;
  for (const std::string& name : options.exercises)
    list += (list.empty() ? "\"" : ", \"") + exercise_named(catalog, name).name + '"';
  return "exercises = [" + list + "]\n" + text;
}

/// The C and C++ libraries that this program runs on, for an image whose own are too old.
void add_system_libraries(const fs::path& folder) {
  std::vector<fs::path> loaded;
  const auto note = [](dl_phdr_info* library, std::size_t, void* list) {
    static_cast<std::vector<fs::path>*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &loaded);
  for (const fs::path& library : loaded) {
    const std::string name = library.filename();
    const std::string stem = name.substr(0, name.find('.'));
    if (stem.starts_with("ld-linux")) copy_into(library, folder, "loader");
    if (stem == "libstdc++" || stem == "libgcc_s") copy_into(library, folder / "c++");
    if (stem != "libc") continue;
    // Each of these may use the private symbols of its own version of libc.
    for (const char* part : {"libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1"}) {
      if (fs::exists(library.parent_path() / part)) copy_into(library.parent_path() / part, folder / "c");
    }
  }
}

void add_exercise(const NamedExercise& exercise, const fs::path& bundle) {
  const bool is_private = exercise.is_private();
  const fs::path starter = (is_private ? exercise.workbook : library_folder()) / exercise.starter();
  const fs::path home = bundle / (is_private ? "private" : "pmpp/lib/pmpp");
  if (fs::exists(starter)) copy_into(starter, home / exercise.starter().parent_path());
  const fs::path definition = fs::path("exercises") / (exercise.name + (is_private ? ".cpp" : ".so"));
  copy_into((is_private ? exercise.workbook : library_folder()) / definition, home / "exercises");
  if (!is_private) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(exercise.workbook / "exercises")) {
    if (entry.path().extension() == ".h" || entry.path().extension() == ".hpp")
      copy_into(entry, home / entry.path().lexically_relative(exercise.workbook).parent_path());
  }
}

void add_grader(const fs::path& bundle, const Rubric& rubric, const Catalog& catalog) {
  const fs::path library = bundle / "pmpp/lib/pmpp";
  copy_into(pmpp_program(), bundle / "pmpp/bin");
  for (const fs::directory_entry& entry : fs::directory_iterator(library_folder())) {
    if (entry.is_regular_file()) copy_into(entry, library);
  }
  copy_into(library_folder() / "include/pmpp/exercise.h", library / "include/pmpp");
  // The grader knows its workbook by these folders, and not every unzip keeps an empty one.
  for (const char* folder : {"pmpp/share/pmpp/chapters", "pmpp/lib/pmpp/exercises", "private/exercises"}) {
    fs::create_directories(bundle / folder);
    write_file(bundle / folder / ".keep", "");
  }
  for (const Scheme& scheme : rubric.exercises) add_exercise(*catalog.find(scheme.exercise), bundle);
  add_system_libraries(bundle / "system");
  utsname system{};
  uname(&system);
  write_file(bundle / "machine", std::string(system.machine) + "\n");
}

void add_question(const fs::path& folder, const Rubric& rubric, const std::string& image) {
  std::string files;
  for (const Scheme& scheme : rubric.exercises) files += (files.empty() ? "" : ",") + scheme.exercise + ".cu";
  fs::create_directories(folder);
  write_file(folder / "question.html",
             replace_all(read_file(library_folder() / "bundle/question.html"), "@FILES@", files));
  const Json grading = {{"enabled", true},
                        {"image", image},
                        {"entrypoint", "/opt/pmpp/entrypoint.sh"},
                        {"timeout", PRAIRIELEARN_SECONDS}};
  std::string uuid;
  std::getline(std::ifstream("/proc/sys/kernel/random/uuid"), uuid);
  write_file(folder / "info.json", json_text({{"uuid", uuid},
                                              {"title", rubric.title},
                                              {"topic", "CUDA"},
                                              {"type", "v3"},
                                              {"singleVariant", true},
                                              {"gradingMethod", "External"},
                                              {"externalGradingOptions", grading}}));
}

/// An entry that could never apply must not pass in silence.
void require_usable(const StudentRule& rule, const BundleOptions& options) {
  const auto refuse = [&](const char* why) { throw SetupError(fmt::format("{}: {}", rule.place, why)); };
  if (options.for_students) refuse("students could read this entry. Take it out of a bundle that is for them");
  if (options.platform == Autograder::PrairieLearn)
    refuse("PrairieLearn does not tell the grader whose work it is, so this entry would never apply");
  const bool is_a_name =
      words_of(rule.student).size() > 1 || rule.student.find_first_of("0123456789") == std::string::npos;
  if (!contains(rule.student, "@") && !is_a_name)
    refuse("Gradescope knows a student by e-mail address or name, so an entry with an id would never apply");
}

std::vector<std::string> remarks_on_bundle(const Rubric& rubric, const BundleOptions& options, const Catalog& catalog) {
  std::vector<std::string> remarks;
  const auto has_hidden = [&](const Scheme& one) { return !catalog.find(one.exercise)->cases.hidden.empty(); };
  if (!options.for_students && std::ranges::any_of(rubric.exercises, has_hidden))
    remarks.emplace_back(
        "It holds hidden cases, so keep it and its image from students, or make one with --for-students.");
  if (!rubric.criteria.empty())
    remarks.push_back(fmt::format("It gives {} points. Mark the criteria on the platform.",
                                  mark_text(rubric.points_for_exercises())));
  std::vector<std::string> named;
  named.reserve(rubric.students.size());
  for (const StudentRule& rule : rubric.students) named.push_back(rule.student);
  if (!named.empty())
    remarks.push_back(
        "A bundle has no roster. Check that Gradescope's spells these just so: " + some_of(named, named.size()) + ".");
  return remarks;
}

}  // namespace

std::vector<std::string> write_bundle(const BundleOptions& options, const Catalog& catalog) {
  const std::string text = rubric_text(options, catalog);
  Rubric rubric = parse_rubric(text, "rubric.toml", catalog);
  rubric.total = rubric.total.value_or(USUAL_TOTAL);
  const bool is_gradescope = options.platform == Autograder::Gradescope;
  if (const Scheme* timed = first_measured(rubric))
    throw SetupError(timed->speed_place + ": an autograder has no GPU, so points for speed need speed_gpu = \"h100\"");
  require_timeable(rubric, catalog);
  if (rubric.exercises.empty())
    throw SetupError("say which exercises to grade, after the platform's name or in a --rubric");
  for (const StudentRule& rule : read_rubric(options.rubric, catalog).students) {
    const std::string excess = excess_of(rule, *rubric.total);
    if (!excess.empty()) throw SetupError(excess);
    require_usable(rule, options);
  }
  std::vector<std::string> remarks = remarks_on_bundle(rubric, options, catalog);
  if (!is_gradescope && fs::exists(options.out) && !fs::is_empty(options.out))
    throw SetupError(options.out.string() + " is not empty. Move it, or use another --out.");

  // A zip has the names of its files as they are.
  if (is_gradescope && fs::is_regular_file(options.out) && !fs::is_empty(options.out) &&
      !contains(read_file(options.out), "pmpp/bin/pmpp"))
    throw SetupError(options.out.string() + " is no autograder, and would be overwritten. Use another --out.");

  const TemporaryFolder staged;
  const fs::path& bundle = staged.path();
  add_grader(bundle, rubric, catalog);
  if (options.for_students) remove_hidden_cases(bundle / "private");
  settle_yardsticks(rubric, catalog, bundle / YARDSTICKS_FILE);
  write_file(bundle / "rubric.toml", text);
  for (const char* script : {"install.sh", "pmpp.sh", is_gradescope ? "setup.sh" : "Dockerfile",
                             is_gradescope ? "run_autograder" : "entrypoint.sh"}) {
    copy_into(library_folder() / "bundle" / script, bundle);
  }
  if (is_gradescope) {
    write_zip(bundle, options.out);
    return remarks;
  }
  fs::create_directories(options.out / "image");
  fs::copy(bundle, options.out / "image", fs::copy_options::recursive);
  add_question(options.out / "question", rubric, options.image);
  return remarks;
}

}  // namespace pmpp::classroom
