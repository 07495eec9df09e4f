#include <fmt/format.h>

#include <ostream>

#include "classroom/output/outputs.h"
#include "report/markup.h"

namespace pmpp::classroom {

void write_junit(std::ostream& out, const ClassMarks& marks, const Journal& journal) {
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"" << escaped(marks.title) << "\">\n";
  for (const StudentMark& student : marks.students) {
    std::string tests;
    int failures = 0;
    int skipped = 0;
    for (const ExerciseMark& one : student.exercises) {
      const std::string report = one.record ? escaped(journal.reports(one.task).text) : "";
      const std::string reason = escaped(one.is_excused ? "excused" : one.score.reason);
      std::string body = "<system-out>" + report + "</system-out>";
      if (!one.score.share || one.is_excused) {
        ++skipped;
        body.insert(0, "<skipped message=\"" + reason + "\"/>");
      } else if (one.score.share == 0 || (one.score.share < 1 && one.record && one.record->verdict == Verdict::Fail)) {
        ++failures;
        body = fmt::format("<failure message=\"{}\">{}</failure>", reason, report);
      }
      tests += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", escaped(student.id),
                           escaped(one.exercise), body);
    }
    out << fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}  </testsuite>\n",
        escaped(student.name), student.exercises.size(), failures, skipped, tests);
  }
  out << "</testsuites>\n";
}

}  // namespace pmpp::classroom
