#include "classroom/grade.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "classroom/copies/copies.h"
#include "classroom/hand/hand_sheet.h"
#include "classroom/isolation/view.h"
#include "classroom/output/folder.h"
#include "classroom/prediction.h"
#include "classroom/speed.h"
#include "classroom/work/fingerprint.h"

namespace pmpp::classroom {
namespace {

void protect_inputs(const GradeOptions& options) {
  if (fs::exists(options.out) && !fs::is_directory(options.out))
    throw SetupError("--out must be a folder, and " + options.out.string() + " is a file");
  for (const char* name : {"gradebook.csv", "results.json", "junit.xml", "index.html", "feedback", "feedback.zip",
                           "changes.csv", "copies", "history"}) {
    const fs::path file = options.out / name;
    std::error_code absent;
    const bool is_input = fs::equivalent(file, options.files.gradebook, absent);
    if (is_input || (fs::exists(file) && !fs::exists(options.out / "state/run.json")))
      throw SetupError(file.string() + " would be overwritten. Move it, or use another --out.");
  }
  if (std::error_code absent; fs::equivalent(options.out, options.files.submissions, absent))
    throw SetupError("--out must not be the folder of the submissions itself");
  for (const fs::path& past : options.files.past) {
    if (!fs::exists(past)) throw SetupError("cannot read " + past.string() + ": there is no such file");
    if (std::error_code absent;
        fs::equivalent(past, options.out, absent) || fs::equivalent(past, options.files.submissions, absent))
      throw SetupError("--past takes the work of another year, and " + past.string() + " is this one's");
  }
}

/// It comes before the journal is started, which would tie the folder to the emulator.
void require_gpu_for_speed(const GradeOptions& options, const Rubric& rubric) {
  const Scheme* timed = first_measured(rubric);
  const fs::path state = options.out / "state";
  if (timed == nullptr || options.on_gpu.value_or(fs::exists(state / "run.json") && Journal(state).conditions().on_gpu))
    return;
  throw SetupError(timed->speed_place +
                   ": points for speed need --device gpu. With no GPU, add speed_gpu = \"h100\" for predicted times");
}

/// A folder of version 0.1 does not say what it was graded with, and the defaults would give other marks.
void require_a_run_to_regrade(const GradeOptions& options) {
  if (!fs::exists(options.out / "state/run.json"))
    throw SetupError(options.out.string() + " holds no marks. Give the folder that was the --out of pmpp grade");
  if (fs::exists(options.out / "state/class.json") || !options.files.rubric.empty()) return;
  throw SetupError(options.out.string() +
                   " was made by an earlier version, which kept no note of its options. Give its --rubric and "
                   "--gradebook again. If it had no rubric, run pmpp grade on its download.");
}

/// Nothing is started unless what a submission must not see can be hidden from it.
Executor guarded_executor(const GradeOptions& options, const Catalog& catalog) {
  return [&](const Journal& journal, const TaskNames& names, const TasksEnded& ended) {
    if (!options.files.submissions.empty()) require_hidden(options.files.submissions, "one another");
    for (const NamedExercise& exercise : catalog.all())
      require_hidden(exercise.workbook / "solutions", "the solutions");
    options.executor(journal, names, ended);
  };
}

void note_published_kernels(ClassMarks& marks, const Journal& journal, const Catalog& catalog) {
  std::map<std::string, std::vector<ExerciseMark*>> compiled;
  for (StudentMark& student : marks.students) {
    for (ExerciseMark& one : student.exercises) {
      if (one.record && !one.record->fingerprint.empty()) compiled[one.exercise].push_back(&one);
    }
  }
  std::vector<const NamedExercise*> exercises;
  exercises.reserve(compiled.size());
  for (const auto& [exercise, files] : compiled) exercises.push_back(catalog.find(exercise));
  Published published = published_fingerprints(exercises, journal);
  for (const auto& [exercise, files] : compiled) {
    for (ExerciseMark* one : files) one->same_as = published[exercise][one->record->fingerprint];
  }
}

}  // namespace

ClassMarks grade_class(const GradeOptions& options, const Catalog& catalog) {
  if (options.files.submissions.empty()) require_a_run_to_regrade(options);
  protect_inputs(options);
  Assignment assignment(options.files, options.out, catalog);
  const HandSheet hand_sheet(options.out, assignment);
  Rubric& rubric = assignment.rubric;
  require_timeable(rubric, catalog);
  require_gpu_for_speed(options, rubric);
  const Journal journal(options.out / "state", options.seed, options.on_gpu);
  const std::optional<Version> last = last_version(options.out);
  const Regrade regrade(options.scope, assignment, last, catalog);
  settle_yardsticks(rubric, catalog, journal.folder() / "yardsticks.json");
  store_hand_ins(journal.folder(), assignment.hand_ins);
  store_last_run(journal.folder(), assignment.run);
  hand_sheet.complete(assignment);

  ClassMarks marks{.title = rubric.title,
                   .total = *rubric.total,
                   .platform = assignment.roster.platform,
                   .conditions = journal.conditions(),
                   .remarks = assignment.remarks,
                   .workbook_url = rubric.workbook_url};
  Planning planning{rubric, catalog, journal, journal.conditions().on_gpu ? options.name_gpu() : ""};
  for (const Student& student : assignment.roster.students) {
    throw_if_interrupted();
    marks.students.push_back(
        regrade.plan(student, assignment.rules[student.id], hand_sheet.marks_of(student), planning));
  }
  if (planning.outdated > 0) {
    marks.remarks.push_back(
        fmt::format("Checked again, since the exercise, the grader or the compiler is not as it was: {}. Their marks "
                    "may differ from "
                    "what was shown before.",
                    count_of(planning.outdated, "file")));
  }
  run_stages(marks.students, planning, guarded_executor(options, catalog), options.progress, options.checks_again);
  for (StudentMark& student : marks.students) settle_marks(student, rubric, journal);
  if (const std::string remark = remark_on_frozen(marks, catalog); !remark.empty()) marks.remarks.push_back(remark);
  note_published_kernels(marks, journal, catalog);

  write_gradebook(options.out, assignment, marks);
  note_version(options.out, last, marks, options.reason);
  if (options.finds_copies) find_copies(options.out, assignment.run.past, marks, journal, catalog);
  write_reports(options.out, assignment, marks, journal, catalog);
  return marks;
}

Changes preview_changes(GradeOptions options, const Catalog& catalog) {
  require_a_run_to_regrade(options);
  const TemporaryFolder scratch;
  const fs::path copy = scratch.path() / "marks";
  fs::create_directory(copy);
  for (const char* name : {"state", "results.json", HAND_MARKS_FILE}) {
    if (fs::exists(options.out / name)) fs::copy(options.out / name, copy / name, fs::copy_options::recursive);
  }
  const std::string real = std::exchange(options.out, copy);
  options.finds_copies = false;
  try {
    return grade_class(options, catalog).changes;
  } catch (const SetupError& problem) {
    throw SetupError(replace_all(problem.what(), copy.string(), real));
  }
}

}  // namespace pmpp::classroom
