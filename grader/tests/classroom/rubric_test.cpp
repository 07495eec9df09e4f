#include <random>

#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

const FileTree MIXED_CLASS = {{"right/vectoradd.cu", "x"},   {"right/sort.cu", "x"},
                              {"racy/vectoradd.cu", "RACE"}, {"racy/sort.cu", "x"},
                              {"slow/vectoradd.cu", "SLOW"}, {"thrust/vectoradd.cu", "LIBRARY"},
                              {"thrust/sort.cu", "LIBRARY"}};

std::string mixed_marks(const std::string& rubric) {
  Course course(MIXED_CLASS);
  course.set_rubric(rubric);
  return course.grade();
}

TEST_CASE("classroom: with no rubric, what anyone handed in counts equally and missing work scores 0") {
  CHECK(Course(MIXED_CLASS).grade() == "racy=50 right=100 slow=50 thrust=100");
}

TEST_CASE("classroom: a rubric sets weights, points, partial credit and libraries") {
  CHECK(mixed_marks("total = 20\n[exercises]\nvectoradd = 3\nSort = 1") == "racy=5 right=20 slow=15 thrust=20");
  const std::string one = "exercises = ['vectoradd']\ncorrectness = 6\ngoals = 4\n";
  CHECK(mixed_marks(one) == "racy=0 right=100 slow=80 thrust=80");
  CHECK(mixed_marks(one + "partial_credit = 0.5\nlibraries = true") == "racy=7.5 right=100 slow=60 thrust=100");
  CHECK(mixed_marks("libraries = false\n[exercises]\nvectoradd = 1\nsort = { libraries = true, weight = 2 }") ==
        "racy=66.67 right=100 slow=33.33 thrust=66.67");
}

TEST_CASE("classroom: work that is done on the CPU earns no partial credit") {
  const classroom::Record on_cpu{.verdict = Verdict::Fail, .kind = "no-kernel", .share_of_cases = 0.9};
  CHECK(classroom::score_record(on_cpu, {.partial_credit = 1}).share == 0);
}

TEST_CASE("classroom: a rubric overrides a mark or one exercise") {
  CHECK(mixed_marks("[students.RACY]\nshares = { vectoradd = 0.5 }\n[students.slow]\nmark = 99") ==
        "racy=75 right=100 slow=99 thrust=100");
}

TEST_CASE("classroom: a rubric reads alike however it was saved") {
  const std::string rubric = "title = \"Übung 1\"\ntotal = 10\n[exercises]\nvectoradd = 1\n";
  for (const std::string& saved : {rubric, "\xef\xbb\xbf" + replace_all(rubric, "\n", "\r\n"), utf16_bytes(rubric),
                                   replace_all(rubric, "Ü", "\xdc")}) {
    Course course(MIXED_CLASS);
    course.set_rubric(saved);
    CHECK(course.grade() == "racy=0 right=10 slow=10 thrust=10");
    CHECK(contains(course.output("index.html"), "Übung 1"));
  }
}

TEST_CASE("classroom: a mistake in a rubric is reported with its line") {
  const std::pair<std::string, const char*> mistakes[] = {
      {"format = 2", "format 1"},
      {"totl = 10", "no setting called totl"},
      {"total = 0", "above 0"},
      {"goals = '30'", "must be a number"},
      {"goals = nan", "must be a number"},
      {"partial_credit = 50", "from 0 to 1"},
      {"partial_credit = 0,5", "with a point"},
      {"near_miss = 1", "from 0 to 0.9"},
      {"exercises = { sort = { near_miss = 0.5, partial_credit = 0.5 } }", "not both"},
      {"speed_gpu = 'h1000'", "one of these: a100, h100"},
      {"speed_bands = [2, 4]", "Add speed_gpu"},
      {"criteria = { Excused = 1 }", "another name"},
      {"criteria = { report = 100 }", "leave nothing for the exercises"},
      {"workbook_url = 'javascript:x'", "https://"},
      {"correctness = 0", "no points"},
      {"speed = 20", "need --device gpu"},
      {"speed_target = 0", "above 0"},
      {"speed_target = 50", "from 0 to 1"},
      {"speed_case = 'n=1'", "no setting called speed_case"},
      {"exercises = { sort = { speed_case = 'n=5' } }", "\n  n=100000\n"},
      {"libraries = 'no'", "true or false"},
      {"exercises = ['vectorad']", "Did you mean vectoradd?"},
      {"exercises = ['sort', 'Sort']", "twice"},
      {"exercises = { sort = 0 }", "weight above 0"},
      {"exercises = { sort = { wieght = 1 } }", "no setting called wieght"},
      {"late = { due = 2026-03-01T23:59:00 }", "needs a penalty"},
      {"late = { penalty = 0.1, due = 2026-03-01 }", "date and time"},
      {"late = { penalty = 0.1, due = 2026-03-01T23:59:00Z }", "no time zone"},
      {"students = { nobody = { mark = 1 } }", "no student nobody"},
      {"zero_if_absent = 'yes'", "true or false"},
      {"students = { right = 5 }", "must be a table"},
      {"a" + replace_all(std::string(100'000, '.'), ".", ".a") + " = 1", "dots at most"},
      {"a = " + std::string(100'000, '['), "nested"}};
  for (const auto& mistake : mistakes) {
    const std::string message = setup_error_of([&] { mixed_marks("# Lab 1\n\n" + mistake.first + "\n"); });
    INFO(message);
    CHECK(contains(message, "rubric.toml:3: "));
    CHECK(contains(message, mistake.second));
  }
}

TEST_CASE("classroom: an empty rubric is refused") {
  for (const char* saved : {"", "\xef\xbb\xbf\r\n"})
    CHECK(contains(setup_error_of([&] { mixed_marks(saved); }), "rubric.toml is empty"));
}

TEST_CASE("classroom: a damaged rubric is read or refused with a line, and never crashes") {
  const std::string whole =
      "format = 1\ntotal = 10\ngoals = 3\n[exercises]\nsort = { weight = 2, libraries = false }\n[late]\npenalty = "
      "0.1\n"
      "due = 2026-03-01T23:59:00\n[students.a]\nextension_days = 2\nshares = { sort = 0.5 }\nfiles = { sort = 'a.cu' "
      "}\n";
  std::mt19937 random(SEED);
  for (int round = 0; round < 1000; ++round) {
    std::string text = whole;
    for (int edits = 0; edits < 2; ++edits)
      text.replace(random() % text.size(), random() % 4, whole, random() % whole.size(), random() % 4);
    const std::string message = setup_error_of([&] { classroom::parse_rubric(text, "r", catalog()); });
    CHECK((message == "nothing was thrown" || message.starts_with("r:")));
  }
}

TEST_CASE("classroom: Canvas's flag costs the penalty once, unless there is none or an extension") {
  Course course({{"a_1_9_sort.cu", "x"}, {"b_LATE_2_9_sort.cu", "x"}, {"c_LATE_3_9_sort.cu", "x"}});
  CHECK(course.grade() == "1=100 2=100 3=100");
  course.set_rubric("[late]\npenalty = 0.25\n[students.3]\nextension_days = 1");
  CHECK(course.grade() == "1=100 2=75 3=100");
}

TEST_CASE("classroom: each day that has begun costs the penalty, up to its limit") {
  FileTree files;
  for (const char* attempt :
       {"a_attempt_2026-03-02-00-04-00", "b_attempt_2026-03-02-00-04-01", "c_attempt_2026-03-03-10-00-00",
        "d_attempt_2026-04-01-00-00-00", "e_attempt_2026-03-03-10-00-00"}) {
    files["Lab 1_" + std::string(attempt) + "_sort.cu"] = "x";
  }
  Course course(files);
  course.set_rubric("[late]\npenalty = 0.1");
  CHECK(contains(setup_error_of([&] { course.grade(); }), "rubric.toml:1: [late] needs the deadline"));
  course.set_rubric(
      "[late]\npenalty = 0.1\nlimit = 0.5\ngrace_minutes = 5\ndue = 2026-03-01T23:59:00\n[students.e]\nextension_days "
      "= 1");
  CHECK(course.grade() == "a=100 b=90 c=80 d=50 e=90");
}

}  // namespace
}  // namespace pmpp::test
