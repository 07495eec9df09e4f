#include <fmt/format.h>

#include "base/storage.h"
#include "tests/cli/support/learner.h"

namespace pmpp::test {
namespace {

/// A folder with the files of docs/private-exercises.md: each code block that follows a path and a colon.
struct Instructor {
  TemporaryFolder home;
  fs::path course = home.path() / "course";
  fs::path definition = course / "exercises/axpy.cpp";
  std::string script;  ///< the page's commands

  Instructor() {
    const std::vector<std::string> lines = split(read_file(workbook_folder() / "docs/private-exercises.md"), '\n');
    for (std::size_t i = 2; i < lines.size(); ++i) {
      if (!lines[i].starts_with("```")) continue;
      const std::string &fence = lines[i], &caption = lines[i - 2];
      std::string block;
      while (lines.at(++i) != "```") block += lines[i] + "\n";
      if (fence == "```sh") script += block;
      if (caption.ends_with("`:")) write_durably(home.path() / between(caption, "`", "`"), block);
    }
  }

  std::string list(int exit_code = 0) const { return pmpp({"list"}, exit_code); }

  std::string pmpp(const std::vector<std::string>& arguments, int exit_code) const {
    Command setting = in_folder(home.path());
    setting.variables["PMPP_EXERCISES"] = course;
    setting.variables["PMPP_CACHE"] = home.path() / "cache";
    return output_of(run_pmpp(arguments, setting), exit_code);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Instructor, "the guide to private exercises works as written") {
  Command shell = in_folder(home.path());
  shell.arguments = {"/bin/sh", "-ec", script};
  shell.variables["PATH"] = pmpp_program().parent_path().string() + ":" + environment("PATH");
  const std::string output = output_of(run_command(shell, Seconds(600)));
  for (const char* piece : {"axpy  PASS", "met     parallel", "met     coalesced", "axpy  FAIL", "as it should",
                            "Give each element a thread of its own"})
    CHECK_SAYS(output, piece);
  CHECK(fs::exists(home.path() / "student/starter/14-homework/axpy.cu"));
  CHECK(fs::exists(home.path() / "student/chapters/14-homework/axpy.md"));
  CHECK_FALSE(fs::exists(home.path() / "student/solutions"));
}

TEST_CASE("the guide's further examples are parts of exercises that are tested" * doctest::test_suite("unit")) {
  std::string tested;
  for (const fs::path& file : files_in(test_file("vocabulary/exercises"), ".cpp")) tested += read_file(file);
  const std::string guide = read_file(workbook_folder() / "docs/private-exercises.md");
  const std::string fence = "```cpp\n";
  int examples = 0;
  for (std::size_t at = guide.find("## More kinds"); (at = guide.find(fence, at + 1)) != std::string::npos; ++examples)
    CHECK_SAYS(tested, between(guide.substr(at), fence, "```"));
  CHECK(examples >= 5);
}

TEST_CASE_FIXTURE(Instructor, "a private exercise is built again only when its text or a header changes") {
  write_file(definition, "#include \"common/words.h\"\n" +
                             with_change(read_file(definition), "\"scale one vector and add another\"", "SUMMARY"));
  write_durably(course / "exercises/common/words.h", "#define SUMMARY \"first words\"\n");
  CHECK_SAYS(list(), "first words");
  const fs::path module = files_in(home.path() / "cache/exercises", ".so").front();
  const fs::file_time_type built = fs::last_write_time(module);
  list();
  CHECK((fs::last_write_time(module) == built));
  write_file(module, "damaged");
  CHECK_SAYS(list(), "first words");
  write_file(course / "exercises/common/words.h", "#define SUMMARY \"second words\"\n");
  CHECK_SAYS(list(), "second words");
}

TEST_CASE_FIXTURE(Instructor, "a report points to the section of a private lesson that claims its finding") {
  CHECK_SAYS(pmpp({"check", "course/starter"}, 1), "01-data-parallelism/README.md, at");
  write_file(course / "chapters/14-homework/README.md",
             "# Homework\r\n## Launching\r\n```sh\r\n# no heading\r\n```\r\n<!--touches on: "
             "no-kernel,unwritten-output-->\r\n");
  CHECK_SAYS(pmpp({"check", "course/starter"}, 1), "14-homework/README.md, at \"Launching\"");
}

TEST_CASE_FIXTURE(Instructor, "a private exercise takes the place of the workbook's that has its name") {
  write_durably(course / "exercises/compact.cpp", with_change(read_file(definition), "14-homework", "07-scan"));
  for (const char* part : {"chapters/{}/{}.md", "starter/{}/{}.cu", "solutions/{}/{}.cu"}) {
    write_durably(course / fmt::format(fmt::runtime(part), "07-scan", "compact"),
                  read_file(course / fmt::format(fmt::runtime(part), "14-homework", "axpy")));
  }
  CHECK_SAYS(pmpp({"check", "course/solutions/07-scan/compact.cu"}, 0), "compact  PASS");
  pmpp({"init", "student", "--path", "attention"}, 0);
  for (const char* file : {"chapters/07-scan/compact.md", "starter/07-scan/compact.cu"})
    CHECK(read_file(home.path() / "student" / file) == read_file(course / file));

  Command student = in_folder(home.path() / "student");
  student.variables["PMPP_EXERCISES"] = course;
  student.variables["PMPP_CACHE"] = home.path() / "cache";
  const std::string on_path = between(output_of(run_pmpp({"list"}, student)), "exercise", "Not on the path");
  for (const char* name : {" axpy ", " compact "}) CHECK_SAYS(on_path, name);
  const std::string chapter = output_of(run_pmpp({"check", "14"}, student), 1);
  CHECK_SAYS(chapter, "axpy  FAIL");
  CHECK_FALSE(contains(chapter, "collatz"));

  fs::copy(course, home.path() / "other", fs::copy_options::recursive);
  student.variables["PMPP_EXERCISES"] += ":" + (home.path() / "other").string();
  CHECK_SAYS(output_of(run_pmpp({"list"}, student), 2), "another private exercise has this name");
}

TEST_CASE_FIXTURE(Instructor, "a mistake in a private exercise is reported with its cause") {
  const std::string text = read_file(definition);
  write_file(definition, "\n#error unfinished\n");
  CHECK_SAYS(list(2), "exercises/axpy.cpp:2:2: error: #error unfinished");
  write_file(definition, with_change(text, "14-homework", "../elsewhere"));
  CHECK_SAYS(list(2), "its chapter must be a name");
  write_file(definition, with_change(text, "4000, \"n=65537\"", "4000, \"n=1\""));
  CHECK_SAYS(list(2), "not one of its large cases");
  fs::rename(definition, course / "exercises/axpy.old.cpp");
  CHECK_SAYS(list(2), "name may hold only");
  fs::remove_all(course / "exercises");
  CHECK_SAYS(list(2), "there is no folder");
}

}  // namespace pmpp::test
