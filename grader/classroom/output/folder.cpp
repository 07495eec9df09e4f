#include "classroom/output/folder.h"

#include <algorithm>
#include <fstream>

#include "base/errors.h"
#include "base/storage.h"
#include "classroom/history/changes.h"
#include "classroom/history/versions.h"
#include "classroom/output/outputs.h"
#include "classroom/output/upload.h"

namespace pmpp::classroom {
namespace {

/// Replaces the file in one step, without holding all of it in memory.
void stream_to(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  const fs::path draft = file.string() + ".part";
  std::ofstream out(draft, std::ios::binary);
  write(out);
  if (!out.flush()) throw_system_error("write " + file.string());
  fs::rename(draft, file);
}

void note_stranded_marks(const Assignment& assignment, ClassMarks& marks) {
  const auto has_stranded = [&](Owner owner) {
    return std::ranges::any_of(marks.students, [&](const StudentMark& one) {
      return one.owner == owner && !assignment.enrolment.rows.contains(one.id);
    });
  };
  if (has_stranded(Owner::Group))
    marks.remarks.emplace_back(
        "A group's mark cannot be uploaded while its members are not known. Give Moodle's worksheet with --gradebook, "
        "or a list with --groups.");
  if (has_stranded(Owner::Anonymous)) {
    marks.remarks.emplace_back(
        "Canvas's export has no anonymous ids, so these marks cannot be uploaded. Turn anonymous grading off, "
        "download the submissions again, and grade them into this folder.");
  }
  marks.has_stranded_marks = has_stranded(Owner::Group) || has_stranded(Owner::Anonymous);
}

void write_feedback(const fs::path& out, const ClassMarks& marks, const Journal& journal, LastRun& run) {
  fs::create_directory(out / "feedback");
  std::set<std::string> stale = std::exchange(run.pages, {});
  for (const StudentMark& student : marks.students) {
    write_file(out / student.page(), feedback_page(student, marks, journal));
    run.pages.insert(student.page());
    stale.erase(student.page());
  }
  // The page of an id that the class no longer has would still show a mark.
  for (const std::string& page : stale) fs::remove(out / "feedback" / fs::path(page).filename());
  store_last_run(out / "state", run);
}

}  // namespace

void write_gradebook(const fs::path& out, Assignment& assignment, ClassMarks& marks) {
  LastRun& run = assignment.run;
  const std::string bytes = assignment.gradebook
                                ? fill_gradebook(*assignment.gradebook, assignment.enrolment, marks, run.written)
                                : new_gradebook(marks);
  // A gradebook that was made with no export can be uploaded too.
  for (const StudentMark& student : marks.students) {
    if (!assignment.gradebook && !student.needs_a_mark()) note_written(run.written[student.id], student);
  }
  note_stranded_marks(assignment, marks);
  const fs::path file = out / "gradebook.csv";
  if (const std::string before = fs::exists(file) ? read_file(file) : bytes;
      before != bytes && digest_of(before) != run.gradebook_digest) {
    const fs::path copy = unused_name(out, "gradebook", "csv");
    write_durably(copy, before);
    marks.remarks.push_back(file.string() + " may have been edited, so it was saved as " + copy.string() +
                            ". Set marks in hand-marks.csv, in the rubric or on the platform.");
  }
  run.gradebook_digest = digest_of(bytes);
  store_last_run(out / "state", run);
  write_file(file, bytes);
}

void write_reports(const fs::path& out, Assignment& assignment, ClassMarks& marks, const Journal& journal,
                   const Catalog& catalog) {
  write_feedback_zip(out / "feedback.zip", assignment, marks, journal);
  stream_to(out / "results.json", [&](std::ostream& to) { write_results(to, marks, journal); });
  stream_to(out / "junit.xml", [&](std::ostream& to) { write_junit(to, marks, journal); });
  write_feedback(out, marks, journal, assignment.run);
  const std::vector<Changes> changes = all_changes(out);
  if (!changes.empty()) write_file(out / "changes.csv", changes_csv(changes));
  write_file(out / "index.html", class_page(marks, changes.empty() ? Changes() : changes.back(), catalog));
}

}  // namespace pmpp::classroom
