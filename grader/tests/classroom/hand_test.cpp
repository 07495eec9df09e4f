#include <random>

#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

const FileTree BY_HAND = {{"studenta_101_1_sort.cu", "x"},
                          {"studenta_101_2_blur.cu", "x"},
                          {"studentb_LATE_102_3_sort.cu", "x"},
                          {"studentb_LATE_102_4_blur.cu", "RACE"},
                          {"studentc_103_5_sort.cu", "x"}};
constexpr const char* WITH_CRITERIA = "[criteria]\nstyle = 1\nreport = 3\n[late]\npenalty = 0.5\n";
const std::string HAND_HEADER = "ID,Name,Group,style (of 1),report (of 3),Adjustment,Reason,Excused,Comment\n";

struct HandMarked : Course {
  HandMarked() : Course(BY_HAND) {
    set_gradebook(canvas_export({"", "", "", ""}));
    set_rubric(WITH_CRITERIA);
  }
};

TEST_CASE_FIXTURE(HandMarked, "classroom: criteria wait for a person, and what they enter survives every regrade") {
  CHECK(grade() == "101= 102= 103= 104=0");
  CHECK(decode_text(output("hand-marks.csv")).starts_with(HAND_HEADER + "101,\"Student, A\",,,,,,,\n"));
  const std::string filled = HAND_HEADER +
                             "101,,,1,2.5,-1,No name on it,,Tidy\n102,,,1,1,+2,Found a "
                             "bug,,\n103,,,0,3,,,blur,\n104,,,,,,,yes,\n101,,,,,-0.5,Twice,,\n";
  set_hand_marks(filled);
  CHECK(regrade() == "101=18 102=7 103=19 104=");
  CHECK(last_cells(2) == "18,7,19,EX");
  for (const char* piece : {"No name on it", "Twice", "Tidy", "18 of 20"})
    CHECK(contains(output("feedback/101.html"), piece));
  CHECK(grade() == "101=18 102=7 103=19 104=");
  CHECK(output("hand-marks.csv") == filled);

  set_gradebook(canvas_export({"18", "7", "19", "EX", ""}));
  set_rubric(replace_all(WITH_CRITERIA, "style = 1", "style = 1\ntalk = 2"));
  set_hand_marks(replace_all(filled, "yes", ""));
  CHECK(regrade() == "101= 102= 103= 104= 105=0");
  for (const char* piece : {"Comment,talk (of 2)", "101,,,1,2.5,-1,No name on it,,Tidy,", "105,\"Student, E\""})
    CHECK(contains(output("hand-marks.csv"), piece));
  fs::remove(options.out / "hand-marks.csv");
  CHECK(contains(regrade(), "its marks would be lost"));
}

TEST_CASE_FIXTURE(HandMarked, "classroom: hand marks read alike however a spreadsheet saved them") {
  const std::string plain =
      "Name;Reason;report;ID;STYLE (OF 9);Adjustment\n\"Student, A\";Très "
      "bien;2,5;;1;−1\n;;0;102;0;\n;;0;s103;0;(0)\n;;;;;\n";
  for (const std::string& saved :
       {plain, "sep=;\r\n" + replace_all(plain, "\n", "\r\n"), replace_all(plain, ";", "\t"),
        utf16_bytes(replace_all(plain, "−", "-")), replace_all(replace_all(plain, "−", "\x96"), "è", "\xe8")}) {
    set_hand_marks(saved);
    for (int run = 0; run < 2; ++run) CHECK(grade() == "101=18.5 102=4 103=8 104=0");
    CHECK(contains(output("feedback/101.html"), "Très bien"));
  }
}

TEST_CASE_FIXTURE(HandMarked, "classroom: a mistake in the hand marks is named with its row, and changes nothing") {
  const std::pair<const char*, const char*> mistakes[] = {{"101,,,2", "from 0 to 1"},
                                                          {"101,,,1/2", "from 0 to 1"},
                                                          {"101,,,,,-1", "needs a reason"},
                                                          {"101,,,,,50,Bonus", "from -20 to 20"},
                                                          {"101,,,,,,,maybe", "yes, or some of blur, sort"},
                                                          {"999,,,1", "is nobody in this class"},
                                                          {"101,\"Student, B\",,1", "is not the id of"},
                                                          {"101,,,,,,,,Good, but", "has no column"}};
  for (const auto& [row, cause] : mistakes) {
    set_hand_marks(HAND_HEADER + row);
    const std::string message = refusal();
    CHECK_MESSAGE((contains(message, "hand-marks.csv, row 2: ") && contains(message, cause)), message);
    CHECK(output("hand-marks.csv") == HAND_HEADER + row);
  }
}

TEST_CASE_FIXTURE(HandMarked, "classroom: adjustments keep a mark from 0 to the total, unless there is extra credit") {
  set_rubric("title = 'Lab 1'");
  set_hand_marks("ID,Adjustment,Reason\n101,3,Bonus\n103,-15,Copied\n");
  CHECK(grade() == "101=20 102=10 103=0 104=0");
  set_rubric("extra_credit = true");
  CHECK(grade() == "101=23 102=10 103=0 104=0");
}

TEST_CASE_FIXTURE(HandMarked, "classroom: damaged hand marks are read or refused by name") {
  const std::string whole = HAND_HEADER + "101,\"Student, A\",,1,2.5,-1,\"a, b\",,c\n102,,,,,,,blur,\n";
  std::mt19937 random(SEED);
  for (int round = 0; round < 40; ++round) {
    std::string text = whole;
    text.replace(random() % text.size(), random() % 4, whole, random() % whole.size(), random() % 4);
    set_hand_marks(text);
    const std::string message = refusal();
    CHECK_MESSAGE((message == "nothing was thrown" || contains(message, "hand-marks.csv")), text);
  }
}

}  // namespace
}  // namespace pmpp::test
