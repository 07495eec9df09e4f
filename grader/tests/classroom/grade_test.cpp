#include <csignal>
#include <nlohmann/json.hpp>

#include "classroom/words.h"
#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

using classroom::TaskNames;

TEST_CASE("classroom: what is unsupported, unclear or our own failure is never a zero") {
  Course course(
      {{"a/sort.cu", "UNSUPPORTED"}, {"b/sort.cu", "BREAKS_THE_GRADER"}, {"c/sort.cu", "x"}, {"c/sort-1.cu", "RACE"}});
  CHECK(course.grade() == "a= b= c=");
  for (const char* why :
       {"unsupported: textures", "the grader failed: the disk is full", "could be meant: sort-1.cu, sort.cu"}) {
    for (const char* file : {"index.html", "results.json", "junit.xml"}) CHECK(contains(course.output(file), why));
  }
  course.set_rubric("[students]\na = { shares = { sort = 0.8 } }\nc = { files = { sort = 'sort.cu' } }");
  CHECK(course.grade() == "a=80 b= c=100");
  CHECK(course.checked == TaskNames{"b.sort", "c.sort"});
}

TEST_CASE("classroom: a run resumes without repeating work, and a new rubric reruns nothing") {
  FileTree files = {{"a/sort.cu", "x"}, {"b/sort.cu", "RACE"}, {"c/sort.cu", "SLOW"}};
  Course course(files);
  course.options.progress = [](classroom::Stage, std::size_t done, std::size_t) {
    if (done == 2) throw Interrupted{SIGINT};
  };
  CHECK_THROWS_AS(course.grade(), Interrupted);
  course.options.progress = [](classroom::Stage, std::size_t, std::size_t total) { CHECK(total == 3); };
  CHECK(course.grade() == "a=100 b=0 c=100");
  CHECK(course.checked == TaskNames{"c.sort"});

  course.set_rubric("goals = 100\n[students.b]\nmark = 5");
  CHECK(course.grade() == "a=100 b=5 c=75");
  CHECK(course.checked.empty());

  files["a/sort.cu"] = "RACE";
  write_file(course.options.files.submissions, zip_bytes(files));
  write_file(course.options.out / "state/tasks/c.sort.record", "{\"format\": 1, \"ver");
  CHECK(course.grade() == "a=0 b=5 c=75");
  CHECK(course.checked == TaskNames{"a.sort", "c.sort"});
}

TEST_CASE("classroom: one seed is recorded, and marks from two are never mixed") {
  Course course(FileTree{{"a/sort.cu", "x"}});
  course.options.seed = 12345;
  course.grade();
  course.options.seed.reset();
  course.grade();
  CHECK(nlohmann::json::parse(course.output("results.json"))["seed"] == 12345);
  CHECK(contains(course.output("feedback/a.html"), "--seed 12345"));
  course.options.seed = 1;
  CHECK(contains(setup_error_of([&] { course.grade(); }), "come from --seed 12345"));
}

TEST_CASE("classroom: the output folder is guarded") {
  Course course(FileTree{{"a/sort.cu", "x"}});
  write_tree(course.options.out, {{"gradebook.csv", "the instructor's own"}});
  CHECK(contains(setup_error_of([&] { course.grade(); }), "would be overwritten"));
  fs::remove(course.options.out / "gradebook.csv");
  {
    const classroom::Journal other_run(course.options.out / "state", std::nullopt, std::nullopt);
    CHECK(contains(setup_error_of([&] { course.grade(); }), "another pmpp grade"));
  }
  write_file(course.options.out / "state/run.json", "{\"format\": 2}");
  CHECK(contains(setup_error_of([&] { course.grade(); }), "has format 2"));
}

TEST_CASE("classroom: names and output stay text, and no two students share a page") {
  const std::string name = "<b onload=\"x\">&\x1b[2J";
  Course course(
      {{name + "/sort.cu", "RACE <script>]]>\x01"}, {"A b/sort.cu", "x"}, {"a b/sort.cu", "x"}, {"a_b/sort.cu", "x"}});
  course.grade();
  const nlohmann::json results = nlohmann::json::parse(course.output("results.json"));
  CHECK(results["students"][0]["id"] == name);
  for (const std::string& file :
       std::vector<std::string>{"index.html", "junit.xml", results["students"][0]["feedback"]}) {
    CHECK(contains(course.output(file), "&lt;b onload="));
    for (const char* raw : {"<b onload", "<script", "\x1b", "\x01"}) CHECK_FALSE(contains(course.output(file), raw));
  }
  CHECK(files_in(course.options.out / "feedback", ".html").size() == 4);
}

TEST_CASE("classroom: 300 students, most with badly named files, get their marks") {
  const char* texts[] = {"x", "RACE", "SLOW"};
  const double shares[] = {1, 0, 0.75};
  FileTree files;
  std::string expected;
  for (int id = 100; id < 400; ++id) {
    const std::string owner = "student_" + std::to_string(id) + "_1_";
    files[owner + "VectorAdd (1).cu"] = texts[id % 3];
    files[owner + "blur.cu.txt"] = texts[id / 3 % 3];
    if (id % 7 != 0) files[owner + "work.zip"] = zip_bytes({{"lab/sort.cu", "x"}});
    expected += std::to_string(id) + "=" +
                classroom::mark_text(shares[id % 3] + shares[id / 3 % 3] + (id % 7 != 0 ? 1 : 0)) + " ";
  }
  Course course(files);
  course.set_rubric("total = 3\ngoals = 100");
  CHECK(course.grade() == trim(expected));
}

TEST_CASE("classroom: a file that only a GPU could run has no mark, and is listed as having the right values") {
  Course course({{"a/sort.cu", "WGMMA"}, {"b/sort.cu", "x"}, {"c/sort.cu", "UNSUPPORTED WGMMA"}});
  course.options.on_gpu = true;
  CHECK(course.grade() == "a= b=100 c=");
  const nlohmann::json students = nlohmann::json::parse(course.output("results.json"))["students"];
  for (const int student : {0, 2}) CHECK(contains(students[student]["notices"].dump(), "values were right on a GPU"));
  CHECK(students[1]["notices"].empty());
}

TEST_CASE("classroom: the class page has a bar for each of a few marks, or for each tenth of many") {
  FileTree files;
  std::string rubric = "total = 20\n";
  for (int id = 0; id < 9; ++id) {
    files[std::to_string(id) + "/sort.cu"] = id < 3 ? "RACE" : "x";
    rubric += "students." + std::to_string(id) + ".mark = " + std::to_string(12 + id) + "\n";
  }
  Course course(files);
  const auto has_bar = [&](const char* bar) { return contains(course.output("index.html"), bar); };
  course.grade();
  CHECK(has_bar(R"(3<i style="height:60px"></i><span class="dim">0<)"));
  CHECK(has_bar(R"(6<i style="height:120px"></i><span class="dim">100<)"));
  course.set_rubric(rubric);
  course.grade();
  CHECK(has_bar(R"(2<i style="height:80px"></i><span class="dim">14+<)"));
  CHECK(has_bar(R"(3<i style="height:120px"></i><span class="dim">18+<)"));
}

TEST_CASE("classroom: a real class is killed part-way, resumed, and gets its marks") {
  const std::string right = right_vectoradd();
  const std::string reference = read_file(solution_file(exercise("vectoradd")));
  const std::string with_main = "// r\xe9sum\xe9\n#include \"kernels.cuh\"\nint main() { return 1; }\n";
  const Course course(
      {{"a_1_1_VectorAdd.cu.txt", utf16_bytes(replace_all(right, "\n", "\r\n"))},
       {"b_2_1_work.zip", zip_bytes({{"lab/vectoradd.cu", with_main}, {"lab/kernels.cuh", right}})},
       {"c_3_1_vectoradd (1).cu", replace_all(right, "if (i >= 0) ", "")},
       {"d_4_1_vectoradd.cu",
        "// My own work\n\n" + replace_all(replace_all(reference, "void add", "void mine"), "add<<<", "mine<<<")},
       {"e_5_1_vectoradd.cu", replace_all(right, "{ add<<<", "{ cudaIpcCloseMemHandle(0); add<<<")}});
  const std::vector<std::string> arguments = {
      "grade", course.options.files.submissions, "--out", course.options.out, "--jobs", "2", "--isolation", "optional"};
  const fs::path first = course.options.out / "state/tasks/1.vectoradd.record";
  {
    Command command{.arguments = {pmpp_program()}, .variables = {{"TMPDIR", course.folder.path()}}};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    Capture output(1 << 16);
    output.attach(command);
    Process killed(command);
    while (!fs::exists(first)) REQUIRE_FALSE_MESSAGE(killed.wait_for(Seconds(0.05)), output.take());
  }
  REQUIRE_FALSE(fs::exists(course.options.out / "gradebook.csv"));
  const auto written = fs::last_write_time(first);

  const Finished resumed = run_pmpp(arguments);
  INFO(resumed.output);
  CHECK(WEXITSTATUS(resumed.status) == 3);
  CHECK(contains(resumed.output, "4 of 5 students marked"));
  CHECK(fs::last_write_time(first) == written);
  CHECK(course.output("gradebook.csv").ends_with("a,1,,100\r\nb,2,,100\r\nc,3,,0\r\nd,4,,100\r\ne,5,,\r\n"));
  const nlohmann::json students = nlohmann::json::parse(course.output("results.json"))["students"];
  CHECK(students[0]["exercises"][0]["same_as"].is_null());
  CHECK(students[3]["exercises"][0]["same_as"] == "vectoradd.cu");
  CHECK(students[2]["exercises"][0]["check"]["findings"][0]["kind"] == "out-of-bounds");
  CHECK(contains(course.output("junit.xml"),
                 "again: pmpp check &#39;vectoradd (1).cu&#39; --exercise vectoradd --case n=1 --seed"));
}

}  // namespace
}  // namespace pmpp::test
