#include <nlohmann/json.hpp>
#include <random>

#include "classroom/intake/notebook.h"
#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

std::string notebook_of(const std::vector<std::string>& sources, const std::vector<int>& runs = {}) {
  nlohmann::json cells = {{{"cell_type", "markdown"}, {"source", "%%writefile sort.cu\nRACE"}}};
  for (std::size_t i = 0; i < sources.size(); ++i)
    cells.push_back({{"cell_type", "code"},
                     {"source", {sources[i]}},
                     {"execution_count", runs.empty() ? nlohmann::json() : nlohmann::json(runs[i])}});
  return nlohmann::json{{"cells", cells}}.dump();
}

TEST_CASE("classroom: a plain roster gains a column for each lab") {
  Course course({{"a/sort.cu", "x"}, {"B, Studént/sort.cu", "RACE"}});
  course.set_rubric("title = 'Übung 1'");
  course.set_gradebook(
      "Name;E-mail;Section\nStudent 01;a@example.edu;One\nStud\xe9nt B;;Two\nStudent C;c@example.edu\n");
  course.grade();
  const std::string first = course.output("gradebook.csv");
  CHECK(first ==
        "\ufeffName;E-mail;Section;Übung 1\nStudent 01;a@example.edu;One;100\nStudént B;;Two;0\nStudent "
        "C;c@example.edu;;0\n");
  CHECK(contains(course.output("index.html"), "<h2>Sections</h2>"));
  Course next(FileTree{{"c/blur.cu", "x"}});
  next.set_rubric("title = 'Lab 2'");
  next.set_gradebook(first);
  next.grade();
  CHECK(next.output("gradebook.csv").ends_with("Two;0;0\nStudent C;c@example.edu;;0;100\n"));
}

TEST_CASE("classroom: a roster meets a platform's download by name, and one that fits nobody blocks zeros") {
  const std::string roster =
      "First name,Last name,Email,Grade\nOne,Student,1@example.edu,\nTwo,Student,2@example.edu,\n";
  for (const char* file : {"studentone_2_9_sort.cu", "One Student_2_assignsubmission_file/sort.cu"}) {
    Course course(FileTree{{file, "x"}});
    course.set_gradebook(roster);
    course.grade();
    CHECK(course.last_cells() == "100,0");
  }
  Course course({{"studentone_7_9_sort.cu", "x"}, {"nickname_8_9_sort.cu", "x"}});
  course.set_gradebook(roster);
  course.grade();
  CHECK(course.last_cells() == "100,");
}

TEST_CASE("classroom: a notebook is graded on what its cells leave behind") {
  const std::string racy = "%%writefile sort.cu\nRACE";
  const std::string right = "# @title Mine\n%%writefile /content/sort.cu\nx";
  Course course({{"later/Lab.ipynb", notebook_of({racy, "!pmpp check", right})},
                 {"rerun/Lab.ipynb", notebook_of({right, racy}, {5, 2})},
                 {"appended/Lab.ipynb", notebook_of({racy, "%%writefile -a sort.cu\nx"})},
                 {"plugin/sort.ipynb", notebook_of({"%%cuda\nvoid solve();"})},
                 {"beside/Lab.ipynb", notebook_of({racy})},
                 {"beside/sort.cu", "x"},
                 {"alone.ipynb", notebook_of({right})},
                 {"python/sort.ipynb", notebook_of({"print(1)"})},
                 {"cut/sort.ipynb", notebook_of({right}).substr(0, 90)}});
  CHECK(course.grade() == "alone=100 appended=0 beside=100 cut= later=100 plugin=100 python= rerun=100");
}

TEST_CASE("classroom: a damaged notebook gives sources or none, and never an error") {
  const std::string whole = notebook_of({"%%writefile -a a.cu\nx", "%%cuda -n b.cu\nsolve", "%%", "#"}, {1, 2, 3, 4});
  std::mt19937 random(SEED);
  for (int round = 0; round < 1000; ++round) {
    std::string text = whole;
    text.replace(random() % text.size(), random() % 12, whole, random() % whole.size(), random() % 12);
    CHECK(classroom::sources_in_notebook(text, "n.ipynb").size() <= 4);
  }
}

TEST_CASE("classroom: a common mistake links to the section of the lesson that explains it") {
  Course course(FileTree{{"a/transpose.cu", "RACE"}});
  course.set_rubric("workbook_url = 'https://example.edu/workbook'");
  course.grade();
  CHECK(contains(course.output("index.html"), "href=\"https://example.edu/workbook/chapters/03-tiling/README.md#"));
}

}  // namespace
}  // namespace pmpp::test
