#include <random>

#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

const FileTree CANVAS_CLASS = {{"017s_17_1_sort.cu", "x"},
                               {"017s_17_2_blur.cu", "x"},
                               {"018studént_18_3_sort.cu", "x"},
                               {"student019_19_4_sort.cu", "UNSUPPORTED"}};
const FileTree MOODLE_CLASS = {{"Student 017_71_assignsubmission_file/sort.cu", "x"},
                               {"Student 018_72_assignsubmission_file/blur.cu", "x"},
                               {"Student 018_72_assignsubmission_file/sort.cu", "x"}};

/// `{a|b}` is `a` in the export, and `b` once it is filled in.
std::string gradebook_side(std::string text, bool filled) {
  for (std::string both; !(both = between(text, "{", "}")).empty();)
    text = replace_all(text, std::string("{").append(both).append("}"),
                       filled ? both.substr(both.find('|') + 1) : both.substr(0, both.find('|')));
  return text;
}

using Saver = std::function<std::string(const std::string&)>;

void check_filling(const FileTree& files, const std::string& both, const std::string& column = "") {
  const Saver savers[] = {[](const std::string& text) { return text; },
                          [](const std::string& text) { return "\xef\xbb\xbf" + replace_all(text, "\n", "\r\n"); },
                          [](const std::string& text) { return replace_all(text, "\n", "\r"); },
                          [](const std::string& text) { return "Marks for week 3\n\n" + text + "\n\n"; },
                          [](const std::string& text) { return text.substr(0, text.size() - 1); },
                          [](const std::string& text) { return replace_all(text, "é", "\xe9"); },
                          [](const std::string& text) { return utf16_bytes(text); },
                          [](const std::string& text) { return utf16_bytes(text, true); }};
  for (const Saver& save : savers) {
    Course course(files);
    course.options.files.column = column;
    course.set_gradebook(save(gradebook_side(both, false)));
    course.grade();
    // Excel needs the mark to read UTF-8.
    const std::string filled = save(gradebook_side(both, true));
    const bool gains_mark =
        valid_utf8(filled) == filled && !filled.starts_with(BYTE_ORDER_MARK) && contains(filled, "\xc3");
    CHECK(course.output("gradebook.csv") == std::string(gains_mark ? BYTE_ORDER_MARK : "") + filled);
  }
}

TEST_CASE("classroom: a name that Excel saved in Windows-1252 finds its student, and keeps its bytes") {
  Course course(FileTree{{"Šimon O’Neil/sort.cu", "x"}, {"Ann/sort.cu", "RACE"}});
  const std::string both =
      "Student,ID,Section,Lab 1 (501)\nPoints Possible,,,20\n\x8aimon O\x92Neil,1,\x81,{|20}\nAnn,2,A,{|0}\n";
  course.set_gradebook(gradebook_side(both, false));
  course.grade();
  CHECK(course.output("gradebook.csv") == gradebook_side(both, true));
}

TEST_CASE("classroom: Canvas's export is filled in, and all else in it is kept") {
  check_filling(CANVAS_CLASS,
                "Student,ID,SIS User ID,Section,Lab 1 (501),Lab 10 (502),Current Score\n"
                "    Points Possible,,,,5.00,10.00,(read only)\n"
                "\"018, Studént\",18,x18,A,{|2.5},7.00,70\n"
                "\"017, \"\"S\"\"\",17,x17,A,{|5},,\n"
                "Student 019,19,x19,A,,3,\n"
                "Student 020,20,x20,A{|,0}\n"
                "Student 021,21,x21,A,EX,,\n",
                "lab 1");
  check_filling(
      CANVAS_CLASS,
      "Teilnehmer;ID;Abschnitt;Übung (501)\nMögliche Punkte;;;5,00\nStudént 017;17;A;{|5}\nStudent 018;18;A;{|2,5}\n");
  check_filling(CANVAS_CLASS,
                "student,id,section,Lab (501)\nPoints Possible,,,\"5,00\"\nStudent 018,18,A,{|\"2,5\"}\n");
}

TEST_CASE("classroom: Moodle's worksheet is filled in, in any language") {
  check_filling(
      MOODLE_CLASS,
      "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\",\"Feedback comments\"\n"
      "\"Participant 71\",\"Studént 017\",Submitted,{|7.5},15.00,-,\"two\nlines\"\n"
      "\"Participant 72\",\"Student 018\",Submitted,{|15},15.00,-,\n");
  check_filling(MOODLE_CLASS,
                "ID;Vollständiger Name;Matrikelnummer;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
                "Teilnehmer/in71;Student 017;1017;Abgegeben;{|7,5};15,00;-\n"
                "Teilnehmer/in72;Student 018;1018;Abgegeben;{|15};15,00;-\n"
                "Teilnehmer/in73;Student 019;1019;Keine Abgabe;{|0};15,00;-\n");
}

TEST_CASE("classroom: Moodle's maximum is found in any column and any row") {
  check_filling(MOODLE_CLASS,
                "Identifier,Full name,Maximum grade,Status,Grade\nParticipant 71,Student 017,,,{|7.5}\nParticipant "
                "72,Student 018,15,,{|15}\n");
}

TEST_CASE("classroom: Blackboard's export is joined on the username") {
  check_filling({{"Lab 1_S17_attempt_2026-03-01-10-00-00_sort.cu", "x"},
                 {"Lab 1_t18_attempt_2026-03-01-10-00-00_sort.cu", "RACE"}},
                "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Lab 1 [Total Pts: 10 Score] |664617\"\n"
                "\"017\"\t\"Studént\"\t\"s17\"\t\"{Needs Grading|10}\"\n"
                "\"018\"\t\"Student\"\t\"t18\"\t\"{|0}\"\n");
}

TEST_CASE("classroom: a plain folder is joined on a login or an address, and one that fits no row blocks zeros") {
  const std::string header = "Student,ID,SIS Login ID,Section,Lab (501)\n";
  check_filling({{"S17/sort.cu", "x"}, {"s18/", ""}},
                header + "A,1,s17@example.edu,A,{|100}\nB,2,s18,A,{|0}\nC,3,s19,A,{|0}\n");
  check_filling({{"s17/sort.cu", "x"}, {"nickname/sort.cu", "x"}}, header + "A,1,s17,A,{|100}\nC,3,s19,A,\n");
}

TEST_CASE("classroom: Moodle's late penalty comes from the worksheet's times") {
  Course course(MOODLE_CLASS);
  course.set_rubric("exercises = ['sort']\n[late]\npenalty = 0.1\ndue = 2026-03-01T12:00:00");
  CHECK(contains(setup_error_of([&] { course.grade(); }), "--gradebook"));
  const std::string top =
      "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\n"
      "Participant 71,Student 017,,10,\"Sunday, 1 March 2026, 11:59 AM\"\nParticipant 72,Student 018,,10,";
  course.set_gradebook(top + "\"Monday, 2 March 2026, 1:05 PM\"\nParticipant 73,C,,10,-\n");
  CHECK(course.grade() == "71=10 72=8 73=0");
  course.set_gradebook(top + "02/03/2026 13:05\n");
  CHECK(contains(setup_error_of([&] { course.grade(); }), "row 3: cannot read \"02/03/2026 13:05\" as a time"));
}

TEST_CASE("classroom: a gradebook that cannot be filled is refused before any work, with the cause") {
  const std::pair<const char*, const char*> mistakes[] = {
      {"", "not a gradebook"},
      {"PK\x03\x04", "Save it as CSV"},
      {"Student,ID,Section,A (1),B (2)\nx,17,,,\n",
       "--column which column takes the marks. It has these:\n  A (1)\n  B (2)"},
      {"Student,ID,Section,A (1)\nPoints Possible,,,1.0E+01\nx,17,,\n",
       "cannot read \"1.0E+01\" as what A (1) is out of"},
      {"Identifier,Full name,Grade,Scale\nParticipant 17,x,,Good\n", "graded on a scale"},
      {"Student,ID,Section,A (1)\nx,99,,\n", "none of the students"},
      {"Student,ID,Section,A (1)\nx,17,,\ny,17,,\n", "rows 2 and 3"},
      {"Student,ID,Section,A (1)\n\"x,17,,\n", "quote in row 2"},
      {"Student,ID,Section,A (1)\nPoints Possible,,,20\nx,17,,\n", "out of 20"},
      {"Identifier,Full name,Grade\nParticipant 17,x,\n", "from Moodle, but the submissions are from Canvas"}};
  for (const auto& [text, cause] : mistakes) {
    Course course(CANVAS_CLASS);
    course.set_rubric("total = 10");
    course.set_gradebook(text);
    const std::string message = setup_error_of([&] { course.grade(); });
    INFO(message);
    CHECK(contains(message, cause));
    CHECK_FALSE(fs::exists(course.options.out));
  }
}

TEST_CASE("classroom: --column never picks another lab's column, or one that is not for marks") {
  for (const char* column : {"Lab 1", "ID", "Section", "Current Score"}) {
    Course course(CANVAS_CLASS);
    course.set_gradebook("Student,ID,Section,Lab 10 (510),Current Score\nPoints Possible,,,10,(read only)\nx,17,,,\n");
    course.options.files.column = column;
    CHECK_MESSAGE(contains(setup_error_of([&] { course.grade(); }), "It has these:\n  Lab 10 (510)"), column);
  }
}

TEST_CASE("classroom: with no export, the gradebook has the platform's own form") {
  const auto written = [](const FileTree& files) {
    Course course(files);
    course.set_rubric("title = 'Lab 1'");
    course.grade();
    return replace_all(course.output("gradebook.csv"), "\r", "");
  };
  CHECK(written(CANVAS_CLASS) ==
        "\ufeffStudent,ID,Section,Lab 1\nPoints Possible,,,100\n017s,17,,100\n018studént,18,,50\nstudent019,19,,\n");
  CHECK(
      written(MOODLE_CLASS)
          .starts_with(
              "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\nParticipant 71,Student 017,50,100,-\n"));
  CHECK(written({{"Lab 1_s17_attempt_2026-03-01-10-00-00_sort.cu", "x"}}) == "Username,Lab 1\ns17,100\n");
  CHECK(written({{"=1+1/sort.cu", "x"}, {"a,\"b/sort.cu", "RACE"}}) ==
        "Student,sort,Mark\n'=1+1,100,100\n\"a,\"\"b\",0,0\n");
}

TEST_CASE("classroom: replacing one cell of any sheet changes no other") {
  const std::vector<std::string> pieces = {"a", "é", "", "\"x,y\"", "\"\"\"\"", "\"1\n2\"", "5\" disk", " b "};
  std::mt19937 random(SEED);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (int cell = 0; cell < 12; ++cell) text += pieces[random() % pieces.size()] + (cell % 4 < 3 ? "," : "\r\n");
    classroom::Sheet sheet(round % 2 == 0 ? text : utf16_bytes(text), ',');
    std::vector<classroom::Row> expected = sheet.rows();
    REQUIRE(expected.size() == 3);
    const std::size_t row = random() % 3;
    const std::size_t column = random() % 4;
    sheet.replace(row, column, expected[row].at(column) = "7,5");
    CHECK(classroom::Sheet(sheet.bytes(), ',').rows() == expected);
  }
}

}  // namespace
}  // namespace pmpp::test
