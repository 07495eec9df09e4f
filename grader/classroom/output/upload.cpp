#include "classroom/output/upload.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "classroom/bundle/zip.h"
#include "classroom/output/outputs.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// Canvas shows a returned file under the name of the one that was handed in, so it must be of the same type. These
/// are the types that we can write, the best first.
constexpr const char* RETURNED_TYPES[] = {".zip", ".html", ".txt", ".md", ".cu", ".cuh", ".cpp", ".h", ".ipynb"};

std::string as_notebook(const std::string& text) {
  const Json cell = {
      {"cell_type", "markdown"}, {"metadata", Json::object()}, {"source", "    " + replace_all(text, "\n", "\n    ")}};
  return json_text(
      {{"nbformat", 4}, {"nbformat_minor", 0}, {"metadata", Json::object()}, {"cells", Json::array({cell})}});
}

class Uploader {
 public:
  Uploader(const ClassMarks& marks, const Journal& journal) : marks_(marks), journal_(journal) {}

  const fs::path& folder() const { return staged_.path(); }

  /// Moodle splits the name at each `_`, and reads only the number. This flat form suits every version.
  void add_for_moodle(const StudentMark& student, const std::string& participant) const {
    write_file(folder() / fmt::format("{}_{}_assignsubmission_file_feedback.html",
                                      letters_and_digits(student.name, " "), participant),
               feedback_page(student, marks_, journal_));
  }

  /// Canvas takes the first two numbers in the name for a user's and an attachment's. Says whether there is one to
  /// answer.
  bool add_for_canvas(const StudentMark& student, const std::set<std::string>& attachments) const {
    const Readers readers = student.group.empty() ? Readers::Student : Readers::Group;
    std::string name = letters_and_digits(student.group.empty() ? student.name : student.group, "-");
    if (name.empty() || is_digits(name) || name == "anon" || name == "LATE") name.insert(0, "for-");
    const std::string owner = student.owner == Owner::Anonymous ? student.id : name + "_" + student.id;
    for (const std::string_view type : RETURNED_TYPES) {
      const auto found =
          std::ranges::find_if(attachments, [&](const std::string& one) { return folded(one).ends_with(type); });
      if (found == attachments.end()) continue;
      const fs::path file = folder() / fmt::format("{}_{}_feedback{}", owner, found->substr(0, found->find('_')), type);
      if (type == ".zip") {
        const TemporaryFolder inner;
        write_file(inner.path() / "feedback.html", feedback_page(student, marks_, journal_, readers));
        write_zip(inner.path(), file);
      } else if (type == ".html") {
        write_file(file, feedback_page(student, marks_, journal_, readers));
      } else {
        const std::string text = feedback_text(student, marks_, journal_, readers);
        write_file(file, type == ".ipynb" ? as_notebook(text) : text);
      }
      return true;
    }
    return false;
  }

 private:
  const ClassMarks& marks_;
  const Journal& journal_;
  TemporaryFolder staged_;
};

/// Their number on Moodle, or "". Someone who is known only from a plain roster has none.
std::string participant_number(const Student& student, const Assignment& assignment) {
  const auto row = assignment.enrolment.rows.find(student.id);
  if (assignment.gradebook && assignment.gradebook->is_from(Platform::Moodle))
    return row != assignment.enrolment.rows.end()
               ? assignment.gradebook->layout().id_in(assignment.gradebook->sheet(), row->second)
               : "";
  const bool is_own = student.platform == Platform::Moodle && student.owner == Owner::Person && student.group.empty();
  return is_own ? student.id : "";
}

/// Gives those who handed in and get nothing.
std::vector<std::string> stage_feedback(const Uploader& uploader, const Assignment& assignment,
                                        const ClassMarks& marks) {
  std::set<std::string> reached;
  std::set<std::string> reached_groups;
  const std::vector<Student>& students = assignment.roster.students;
  for (std::size_t i = 0; i < students.size(); ++i) {
    throw_if_interrupted();
    const Student& student = students[i];
    if (const std::string number = participant_number(student, assignment); !number.empty()) {
      uploader.add_for_moodle(marks.students[i], number);
      reached.insert(student.id);
    } else if (!reached_groups.contains(student.group) &&
               uploader.add_for_canvas(marks.students[i], student.attachments)) {
      reached.insert(student.id);
      if (student.shares_comments) reached_groups.insert(student.group);
    }
  }
  std::vector<std::string> left_out;
  for (const Student& student : students) {
    if (!student.files.empty() && !reached.contains(student.id) && !reached_groups.contains(student.group))
      left_out.push_back(student.name);
  }
  return left_out;
}

}  // namespace

void write_feedback_zip(const fs::path& zip, const Assignment& assignment, ClassMarks& marks, const Journal& journal) {
  // One from an earlier run would hold earlier marks.
  fs::remove(zip);
  const bool has_worksheet = assignment.gradebook && assignment.gradebook->is_from(Platform::Moodle);
  if (marks.platform != Platform::Canvas && marks.platform != Platform::Moodle && !has_worksheet) return;
  try {
    const Uploader uploader(marks, journal);
    const std::vector<std::string> left_out = stage_feedback(uploader, assignment, marks);
    marks.has_feedback_zip = !fs::is_empty(uploader.folder());
    if (marks.has_feedback_zip) write_zip(uploader.folder(), zip);
    if (left_out.empty()) return;
    marks.remarks.push_back(fmt::format(
        "The platform has nothing of theirs that feedback.zip could answer, so send them their pages yourself: {}.",
        some_of(left_out)));
  } catch (const SetupError& problem) {
    marks.has_feedback_zip = false;
    marks.remarks.push_back(std::string("There is no feedback.zip: ") + problem.what());
  }
}

}  // namespace pmpp::classroom
