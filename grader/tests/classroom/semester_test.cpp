// Three labs for a class of 60, through the built pmpp. Each expected mark was worked out from the rubric by hand.
#include <fmt/format.h>
#include <sys/wait.h>

#include "tests/classroom/support/private_course.h"

namespace pmpp::test {
namespace {

constexpr int CLASS_SIZE = 60;
constexpr int TEAM_SIZE = 3;

using MarkOf = std::function<std::string(int student)>;

std::string for_everyone(const MarkOf& text_of, const char* between = "") {
  std::string text;
  for (int student = 0; student < CLASS_SIZE; ++student) text += (student > 0 ? between : "") + text_of(student);
  return text;
}

std::string canvas_class(const std::string& heading, const MarkOf& cell) {
  return "Student,ID,Section," + heading + "\nPoints Possible,,,20\n" + for_everyone([&](int i) {
           return fmt::format("\"Student, {0:02}\",{1},S{2},{3}\n", i, 100 + i, i % 2, cell(i));
         });
}

struct Lab : PrivateCourse {
  Lab() : PrivateCourse(FileTree{}) {}

  std::vector<std::string> grading() const {
    std::vector<std::string> words = {
        "grade",       options.files.submissions, "--out",       options.out, "--rubric", options.files.rubric,
        "--gradebook", options.files.gradebook,   "--isolation", "optional"};
    if (!options.files.groups.empty()) words.insert(words.end(), {"--groups", options.files.groups});
    return words;
  }
  std::string run(const std::vector<std::string>& words, int exit_code) const {
    const Finished finished = run_pmpp(words, setting);
    REQUIRE_MESSAGE(WEXITSTATUS(finished.status) == exit_code, finished.output);
    return finished.output;
  }
  std::string run_regrade(std::vector<std::string> words = {}) const {
    words.insert(words.begin(), {"regrade", options.out, "--isolation", "optional"});
    return run(words, 0);
  }
};

TEST_CASE_FIXTURE(
    Lab, "classroom: lab 1 of a semester, on Canvas: late, absent and excused students, and a mended exercise") {
  // The exercise wants three times the input by mistake. One student in four went along with that.
  write_file(exercises / "factor.h", "#define FACTOR 3\n");
  FileTree files;
  for (int i = 0; i < 57; ++i) {
    files[fmt::format("student{:02}{}_{}_{}_twice.cu", i, i % 10 == 1 ? "_LATE" : "", 100 + i, 9000 + i)] =
        i % 4 == 0 ? replace_all(right_twice(), "2 *", "3 *") : right_twice();
  }
  set_download(files);
  set_rubric("exercises = ['twice']\n[late]\npenalty = 0.25\n[students.111]\nextension_days = 1");
  set_gradebook(canvas_class("Lab 1 (501)", [](int i) { return i == 57 ? "EX" : ""; }));
  run(grading(), 0);
  const MarkOf first = [](int i) { return i == 57 ? "EX" : i % 4 == 0 ? "20" : "0"; };
  CHECK(last_cells(2) == for_everyone(first, ","));

  // Those marks are uploaded, one is changed on the platform, and the exercise is mended.
  set_gradebook(canvas_class("Lab 1 (501)", [&](int i) { return i == 2 ? "13" : first(i); }));
  set_hand_marks("ID,Adjustment,Reason,Excused\n104,12,Followed the faulty check,\n158,,,yes\n");
  write_file(exercises / "factor.h", "#define FACTOR 2\n");
  const std::string said = run_regrade({"--exercise", "twice", "--reason", "The factor was wrong"});
  const std::map<int, std::string> special = {{1, "15"},  {2, "13"},  {4, "12"},  {21, "15"}, {31, "15"},
                                              {41, "15"}, {51, "15"}, {57, "EX"}, {58, "EX"}, {59, "0"}};
  CHECK(last_cells(2) ==
        for_everyone([&](int i) { return special.contains(i) ? special.at(i)
                                         : i % 4 == 0        ? "0"
                                                             : "20"; }, ","));
  for (const char* piece : {"58 marks changed", "Student, 01  0 → 15  twice has been redefined"})
    CHECK_MESSAGE(contains(said, piece), said);
  CHECK(files_in_zip(options.out / "feedback.zip").size() == 57);
}

TEST_CASE_FIXTURE(Lab, "classroom: lab 2 of a semester, on Moodle: groups, near misses, criteria and a kill midway") {
  setting = {};
  const std::string right = read_file(solution_file(exercise("transpose")));
  const std::string kinds[] = {right, replace_all(right, "__syncthreads();", ""),
                               "extern \"C\" void solve(const float* in, float* out, int rows, int cols) { "
                               "cudaMemcpy(out, in, 4 * rows * cols, cudaMemcpyDefault); }"};
  FileTree files;
  // The groups' numbers are those of other participants, and the last group hands in nothing.
  for (int team = 0; team < 19; ++team)
    files[fmt::format("Team {}_{}_assignsubmission_file/transpose.cu", team, 259 - team)] = kinds[team % 3];
  set_download(files);
  set_rubric(
      "exercises = ['transpose']\nnear_miss = 0.75\n[criteria]\nreport = 4\n[late]\npenalty = 0.1\ndue = "
      "2026-03-01T23:59:00");
  set_gradebook("Identifier,Full name,Group,Maximum grade,Last modified (submission),Grade\n" + for_everyone([](int i) {
                  const int team = i / TEAM_SIZE;
                  return fmt::format("Participant {},Student {:02},Team {},20.00,\"{}\",\n", 200 + i, i, team,
                                     team == 19  ? "-"
                                     : team == 3 ? "Tuesday, 3 March 2026, 9:00 AM"
                                                 : "Sunday, 1 March 2026, 9:00 AM");
                }));
  {
    Command command{.arguments = grading(), .variables = {{"TMPDIR", folder.path()}}};
    command.arguments.insert(command.arguments.begin(), pmpp_program());
    Capture said(1 << 16);
    said.attach(command);
    Process killed(command);
    while (!fs::exists(options.out / "state/tasks/+starter.transpose.task"))
      REQUIRE_FALSE_MESSAGE(killed.wait_for(Seconds(0.02)), said.take());
  }
  REQUIRE_FALSE(fs::exists(options.out / "gradebook.csv"));
  CHECK(contains(run(grading(), 3), "3 of 60 students marked"));

  std::string by_hand =
      "ID;Name;Group;report (of 4);Adjustment;Reason;Excused\n201;;;1;;;\n205;;;;-2,5;Left it to the "
      "others;\n259;;;;;;yes\n";
  for (int team = 0; team < 19; ++team) by_hand += fmt::format(";;Team {};3;;;\n", team);
  set_hand_marks(by_hand);
  run_regrade();
  // The exercise is worth 16: all of it, three quarters, or nothing. Team 3 is two days late.
  const std::map<int, std::string> special = {{1, "17"},    {5, "12.5"}, {9, "15.2"}, {10, "15.2"},
                                              {11, "15.2"}, {57, "0"},   {58, "0"},   {59, ""}};
  CHECK(last_cells() ==
        for_everyone(
            [&](int i) { return special.contains(i) ? special.at(i) : std::array{"19", "15", "3"}[i / TEAM_SIZE % 3]; },
            ","));
  CHECK(files_in_zip(options.out / "feedback.zip").size() == CLASS_SIZE);
}

TEST_CASE_FIXTURE(Lab, "classroom: lab 3 of a semester, on Canvas: groups, a late group, and one group's appeal") {
  FileTree files;
  for (int team = 0; team < 20; ++team) {
    files[fmt::format("team{}{}_{}_{}_twice.cu", team, team == 2 ? "_LATE" : "",
                      100 + TEAM_SIZE * team + team % TEAM_SIZE, 9000 + team)] =
        team % 5 == 1 ? replace_all(right_twice(), "<<<n,", "<<<n + 1,") : right_twice();
  }
  set_download(files);
  set_groups("name,canvas_user_id,group_name\n" +
             for_everyone([](int i) { return fmt::format("Student {:02},{},Team {}\n", i, 100 + i, i / TEAM_SIZE); }));
  set_gradebook(canvas_class("Lab 3 (503)", [](int) { return ""; }));
  set_rubric("exercises = ['twice']\n[late]\npenalty = 0.5");
  run(grading(), 0);
  const MarkOf first = [](int i) { return i / TEAM_SIZE == 2 ? "10" : i / TEAM_SIZE % 5 == 1 ? "0" : "20"; };
  CHECK(last_cells(2) == for_everyone(first, ","));

  set_rubric("exercises = ['twice']\nnear_miss = 0.6\n[late]\npenalty = 0.5");
  CHECK(contains(run_regrade({"--student", "Student 04"}), "3 marks changed"));
  CHECK(last_cells(2) == for_everyone([&](int i) { return i / TEAM_SIZE == 1 ? "12" : first(i); }, ","));
  CHECK(files_in_zip(options.out / "feedback.zip").size() == 20);
}

}  // namespace
}  // namespace pmpp::test
