#include <fmt/format.h>

#include "base/text.h"
#include "classroom/handouts/hidden.h"
#include "classroom/handouts/semester.h"
#include "cli/classroom/commands.h"
#include "cli/commands.h"
#include "cli/terminal.h"

namespace pmpp::cli {

int course_command(const fs::path& folder) {
  std::string text;
  for (const Week& week : classroom::write_semester(folder, open_catalog()))
    text += fmt::format("  lab{:02}  {:>2} hours  {}\n", week.number, week.hours, fmt::join(week.exercises, ", "));
  print(printable(
      fmt::format("Made a course in {}, with a rubric, a handout and a workspace for each lab:\n{}\nread  {}\n",
                  folder.string(), text, (folder / "README.md").string())));
  return PASSED;
}

int handout_command(const fs::path& course, const fs::path& out) {
  const std::size_t hidden = classroom::write_handout(course, out);
  print(
      printable(fmt::format("Wrote {0}, without the solutions and without {1}. A student adds it to a workspace with:\n"
                            "  PMPP_EXERCISES={2} pmpp init FOLDER\n",
                            out.string(), count_of(hidden, "hidden case"), shell_word(out))));
  return PASSED;
}

}  // namespace pmpp::cli
