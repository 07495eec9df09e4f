#include "base/storage.h"
#include "course/workspace.h"
#include "tests/cli/support/learner.h"

namespace pmpp::test {
namespace {

std::string run_in(const fs::path& folder, const std::vector<std::string>& arguments, int exit_code = 0) {
  Command command = in_folder(folder);
  command.arguments = arguments;
  return output_of(run_command(command, Seconds(600)), exit_code);
}

/// A copy of the built grader in `prefix`, with a copy of the workbook in `workbook`.
fs::path copy_grader(const fs::path& prefix, const fs::path& workbook) {
  for (const fs::path& folder : {prefix / "bin", prefix / "lib", workbook}) fs::create_directories(folder);
  fs::copy_file(pmpp_program(), prefix / "bin/pmpp");
  fs::copy(library_folder(), prefix / "lib/pmpp", fs::copy_options::recursive);
  fs::copy(workbook_folder() / "chapters", workbook / "chapters", fs::copy_options::recursive);
  return prefix / "bin/pmpp";
}

}  // namespace

TEST_CASE("a workspace has every starter and task, no solution, and is found from any folder within it") {
  const Learner learner;
  for (const NamedExercise& one : catalog().all()) {
    CHECK(read_file(learner.file(one.name)) == pristine_starter(one));
    CHECK(fs::exists(learner.workspace.root / "chapters" / one.chapter / (one.name + ".md")));
  }
  CHECK(fs::exists(learner.workspace.root / "docs/learners.md"));
  CHECK_FALSE(fs::exists(learner.workspace.root / "solutions"));
  write_file(learner.file("blur"), "// mine");
  const fs::path inner = learner.file("blur").parent_path();
  CHECK_SAYS(output_of(run_pmpp({"list"}, in_folder(inner))), "blur               edited");
  CHECK_SAYS(output_of(run_pmpp({"reset", "blur"}, in_folder(inner))), "blur.cu is the starter again");
}

TEST_CASE("init after an upgrade adds and updates, and keeps every edit") {
  const TemporaryFolder home;
  const fs::path prefix = home.path() / "the $grader's place";
  const fs::path grader = copy_grader(prefix, prefix / "share/pmpp");
  const fs::path root = home.path() / "work";
  const auto published = [&](const char* name) { return prefix / "lib/pmpp" / exercise(name).starter(); };
  const auto own = [&](const char* name) { return root / exercise(name).starter(); };
  CHECK_SAYS(run_in(home.path(), {grader, "check"}, 2), "make one with: pmpp init FOLDER");
  CHECK_SAYS(run_in(home.path(), {grader, "hint", "blur"}), "hint blur --number 2");

  const fs::path module = prefix / "lib/pmpp/exercises/sort.so";
  fs::rename(module, home.path() / "sort.so");
  run_in(home.path(), {grader, "init", "work/"});
  CHECK_FALSE(fs::exists(own("sort")));
  write_file(own("blur"), "// mine");
  write_file(own("merge"), "// mine too");

  fs::rename(home.path() / "sort.so", module);
  write_file(published("blur"), "// better");
  write_file(published("grayscale"), "// better");
  const std::string report = run_in(root / "starter", {root / "pmpp", "init"});
  CHECK_SAYS(report, "Added:\n  starter/08-sorting/sort.cu\n");
  CHECK_SAYS(report, "has a newer version:\n  starter/02-grids/blur.cu\nThe");
  CHECK(read_file(own("grayscale")) == "// better");
  CHECK(read_file(own("blur")) == "// mine");
  CHECK(read_file(own("merge")) == "// mine too");

  // The script serves its own workspace, wherever it is called from.
  CHECK_SAYS(run_in(home.path(), {"work/pmpp", "hint"}), "For another: work/pmpp hint vectoradd");
}

TEST_CASE("init keeps edits when its manifest is damaged, and refuses one that is newer") {
  const Learner learner;
  write_file(learner.file("blur"), "// mine");
  write_file(learner.workspace.manifest(), std::string(100, '\0'));
  learner.pmpp({"init"});
  CHECK(read_file(learner.file("blur")) == "// mine");
  write_file(learner.workspace.manifest(), "pmpp workspace, format 2\n");
  CHECK_SAYS(learner.pmpp({"init"}, 2), "was made by a newer pmpp");
  CHECK(read_file(learner.workspace.manifest()) == "pmpp workspace, format 2\n");
}

TEST_CASE("a clone is a workspace too, and init refuses to make one inside it") {
  const TemporaryFolder clone;
  const fs::path grader = copy_grader(clone.path() / "build", clone.path());
  fs::create_directory(clone.path() / "grader");
  const fs::path file = clone.path() / exercise("blur").starter();
  write_durably(file, "// mine");
  run_in(clone.path(), {grader, "reset", "blur"});
  CHECK(read_file(file) == pristine_starter(exercise("blur")));
  CHECK(read_file(clone.path() / ".pmpp/replaced/blur.1.cu") == "// mine");
  CHECK_SAYS(run_in(clone.path(), {grader, "init", "inner"}, 2), "Choose a folder outside it");
  CHECK_SAYS(run_in(clone.path(), {grader, "init"}, 2), "say where the workspace should be");
  CHECK_FALSE(fs::exists(clone.path() / "inner"));
}

TEST_CASE("the build's copy of the starters ignores a learner's edits and commits" *
          doctest::skip(find_program("git").empty() || find_program("cmake").empty())) {
  const TemporaryFolder home;
  const fs::path clone = home.path() / "a [clone]";
  const auto commit = [&] {
    const fs::path git = find_program("git");
    run_in(clone, {git, "init", "-q"});
    run_in(clone, {git, "add", "-A"});
    run_in(clone, {git, "-c", "user.name=Student 017", "-c", "user.email=017@example.invalid", "-c",
                   "commit.gpgsign=false", "commit", "-qm", "work"});
  };
  const auto copy_after_writing = [&](const std::string& text, bool commits) {
    write_durably(clone / "starter/01/a.cu", text);
    if (commits) commit();
    run_in(home.path(), {find_program("cmake"), "-DWORKBOOK=" + clone.string(),
                         "-DSCRATCH=" + (home.path() / "scratch").string(), "-DCOPY=" + (home.path() / "copy").string(),
                         "-P", workbook_folder() / "grader/course/copy_starters.cmake"});
    return read_file(home.path() / "copy/01/a.cu");
  };
  CHECK(copy_after_writing("downloaded", false) == "downloaded");
  CHECK(copy_after_writing("edited with no git", false) == "downloaded");
  write_durably(clone / "grader/version", "1");
  CHECK(copy_after_writing("published", true) == "published");
  CHECK(copy_after_writing("edited", false) == "published");
  CHECK(copy_after_writing("committed by the learner", true) == "published");
  write_durably(clone / "grader/version", "2");
  CHECK(copy_after_writing("upgraded", true) == "upgraded");
}

TEST_CASE("clangd understands a workspace's CUDA, and still sees a mistake" *
          doctest::skip(find_program("clangd-19").empty())) {
  const Learner learner;
  const std::string text = read_file(solution_file(exercise("matmul")));
  write_file(learner.file("matmul"), text + "__global__ void mistaken() { threadIdx.w; }\n");
  Command command = in_folder(learner.workspace.root);
  command.arguments = {find_program("clangd-19"), "--check=" + learner.file("matmul").string(), "--check-lines=1"};
  const std::string log = run_command(command, Seconds(600)).output;
  CHECK_SAYS(log, "no member named 'w'");
  CHECK_SAYS(log, "All checks completed, 1 errors");
}

}  // namespace pmpp::test
