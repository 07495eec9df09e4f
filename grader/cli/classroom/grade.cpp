#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "classroom/output/outputs.h"
#include "classroom/words.h"
#include "cli/classroom/commands.h"
#include "cli/commands.h"
#include "cli/terminal.h"

namespace pmpp::cli {
namespace {

using Topic = classroom::Notice::Topic;

constexpr int MAX_NOTICES_SHOWN = 20;
/// Of the topics that the summary shows.
const std::map<Topic, const char*> LABELS = {
    {Topic::Unmarked, "no mark"}, {Topic::Kept, "kept   "}, {Topic::Absent, "absent "}};

const std::map<classroom::Stage, const char*> DONE_WORDS = {{classroom::Stage::Checking, "checked"},
                                                            {classroom::Stage::Weighing, "weighed for partial credit"},
                                                            {classroom::Stage::Timing, "timed"}};

/// A status line on a terminal, and in a log one line for each tenth.
class ClassProgress {
 public:
  void operator()(classroom::Stage stage, std::size_t done, std::size_t total) {
    if (std::exchange(stage_, stage) != stage) {
      at_start_ = done;
      started_ = std::chrono::steady_clock::now();
      tenth_.reset();
    }
    const Seconds spent = std::chrono::steady_clock::now() - started_;
    std::string text = fmt::format("{} of {} {}", done, count_of(total, "file"), DONE_WORDS.at(stage));
    if (done > at_start_ && done < total) {
      const double minutes =
          spent.count() / 60 * static_cast<double>(total - done) / static_cast<double>(done - at_start_);
      text += fmt::format(", about {} left", count_of(static_cast<std::size_t>(minutes) + 1, "minute"));
    }
    const std::size_t tenth = 10 * done / std::max<std::size_t>(total, 1);
    if (isatty(STDERR_FILENO) != 0) return status_.show(done < total ? text : "writing the reports");
    if (std::exchange(tenth_, tenth) != tenth) print(text + "\n", stderr);
  }

 private:
  StatusLine status_;
  std::optional<classroom::Stage> stage_;
  std::chrono::steady_clock::time_point started_;
  std::size_t at_start_ = 0;
  std::optional<std::size_t> tenth_;
};

std::string one_line(const std::string& text) { return replace_all(printable(text), "\n", " "); }

void print_changes(const classroom::Changes& changes, const char* verb, std::size_t most) {
  const std::vector<classroom::Change>& students = changes.students;
  print(fmt::format("{} {}\n", students.empty() ? "No mark" : count_of(students.size(), "mark"), verb));
  for (std::size_t i = 0; i < std::min(students.size(), most); ++i) {
    const classroom::Change& one = students[i];
    print(one_line(fmt::format("  {}  {} → {}  {}", one.name, one.before, one.after, one.why)) + "\n");
  }
  if (students.size() > most) print(fmt::format("  and {} more\n", students.size() - most));
}

void print_summary(const classroom::ClassMarks& marks, const fs::path& out, bool is_regrade) {
  const Palette palette = palette_for(stdout);
  const std::string marked = fmt::format("{} of {} marked", marks.students.size() - marks.unmarked(),
                                         count_of(marks.students.size(), "student"));
  print(fmt::format("{}  {}\n", palette.bold(one_line(marks.title)),
                    marks.unmarked() == 0 ? palette.good(marked) : palette.doubtful(marked)));
  std::size_t unshown = marks.copies.size();
  std::map<Topic, int> shown;
  for (const classroom::StudentMark& student : marks.students) {
    for (const classroom::Notice& notice : notices_of(student)) {
      const auto label = LABELS.find(notice.topic);
      if (label == LABELS.end() || ++shown[notice.topic] > MAX_NOTICES_SHOWN) {
        ++unshown;
      } else {
        print(fmt::format("  {} {}  {}\n", palette.doubtful(label->second), one_line(student.name),
                          one_line(notice.text)));
      }
    }
  }
  for (const std::string& remark : marks.remarks) print("  " + one_line(remark) + "\n");
  const bool has_changes = !marks.changes.students.empty();
  if (has_changes || is_regrade) {
    print("\n");
    print_changes(marks.changes, "changed", MAX_NOTICES_SHOWN);
  }
  const auto line = [&](const char* label, const char* file, const std::string& more = "") {
    print(fmt::format("{:11}{}\n", label, one_line((out / file).string() + more)));
  };
  print(fmt::format("\nseed       {}\nisolation  {}\n", marks.conditions.seed, marks.isolation()));
  if (has_changes) line("changes", "changes.csv");
  line("by hand", classroom::HAND_MARKS_FILE);
  line("upload", "gradebook.csv", marks.column.empty() ? "" : ", for the column " + marks.column);
  if (marks.has_feedback_zip) line("upload", "feedback.zip");
  line("read", "index.html", unshown > 0 ? ", with " + count_of(unshown, "other thing") + " to look at" : "");
}

template <class Work>
auto with_progress(const Work& work, const GradeArguments& arguments) {
  classroom::GradeOptions options = placed(arguments.options, arguments.placement);
  ClassProgress progress;
  options.progress = std::ref(progress);
  return work(options, open_catalog());
}

}  // namespace

int grade_command(const GradeArguments& arguments) {
  if (arguments.is_dry_run) {
    const classroom::Changes changes = with_progress(classroom::preview_changes, arguments);
    print_changes(changes, "would change", changes.students.size());
    return PASSED;
  }
  const classroom::ClassMarks marks = with_progress(classroom::grade_class, arguments);
  print_summary(marks, arguments.options.out, arguments.options.files.submissions.empty());
  return marks.needs_a_person() ? UNSUPPORTED : PASSED;
}

}  // namespace pmpp::cli
