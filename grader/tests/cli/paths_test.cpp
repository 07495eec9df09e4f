#include "course/paths.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/storage.h"
#include "course/progress.h"
#include "tests/cli/support/learner.h"

namespace pmpp::test {
namespace {

std::vector<std::string> listed(const Learner& learner) {
  std::vector<std::string> names;
  const auto list = nlohmann::json::parse(learner.pmpp({"list", "--json"}));
  for (const nlohmann::json& one : list.at("exercises")) names.push_back(one.at("name"));
  return names;
}

}  // namespace

TEST_CASE("a path is the tasks in the table after its comment") {
  const std::vector<ReadingPath> paths = paths_in(
      "| [no](../chapters/1/no.md) |\n<!-- path: short -->\n[nor](../chapters/1/nor.md)\n"
      "| (1) [One](../chapters/1/README.md#part) | [b](../chapters/1/b.md), [a](../chapters/1/a.md) | [x](x.md) |\n"
      "## Next\n| [no](../chapters/1/no.md) |\n");
  REQUIRE(paths.size() == 1);
  CHECK(paths[0].name == "short");
  CHECK(paths[0].exercises == std::vector<std::string>{"b", "a"});
}

TEST_CASE("each path names exercises once, and the book's has them all") {
  for (const char* name : {"book", "course", "attention"}) {
    const std::vector<std::string> names = path_named(name).exercises;
    CHECK(std::set(names.begin(), names.end()).size() == names.size());
    CHECK(names.at(0) == "vectoradd");
    for (const std::string& one : names) CHECK_MESSAGE(catalog().find(one) != nullptr, one);
  }
  CHECK(path_named("book").exercises.size() == catalog().all().size());
  CHECK(path_named("attention").exercises.back() == "attention");
}

TEST_CASE("list, check, watch and the README follow the chosen path, through an update too") {
  const Learner learner;
  const std::vector<std::string> usual = listed(learner), path = path_named("attention").exercises;
  CHECK_SAYS(learner.pmpp({"init", "--path", "atention"}, 2), "There are: book, course, attention, and chapters");
  learner.pmpp({"init", "--path", "attention"});
  learner.pmpp({"init"});
  const std::vector<std::string> reordered = listed(learner);
  CHECK(std::ranges::is_permutation(reordered, usual));
  CHECK(std::equal(path.begin(), path.end(), reordered.begin()));
  const std::string readme = read_file(learner.workspace.root / "README.md");
  CHECK_SAYS(readme, "[attention](chapters/20-attention/attention.md)");
  CHECK_FALSE(contains(readme, "blur"));

  learner.solve("grayscale");
  CHECK_SAYS(learner.pmpp({"check", "grayscale"}), "Next is transpose");
  OnTerminal watch({"watch", "grayscale"}, in_folder(learner.workspace.root));
  watch.until("q quit");
  watch.press("n");
  CHECK_SAYS(watch.until("q quit"), "Watching starter/03-tiling/transpose.cu");

  learner.pmpp({"init", "--path", "chapters"});
  CHECK(listed(learner) == usual);
  CHECK(learner.status("grayscale") == "done");
}

TEST_CASE("a learner who skipped part of a path is led back to it, and then told that it is complete") {
  const Learner learner;
  learner.pmpp({"init", "--path", "attention"});
  Progress progress(learner.workspace, {});
  for (const std::string& name : path_named("attention").exercises) {
    if (name == "vectoradd") continue;
    learner.solve(name);
    progress.update(exercise(name),
                    [&](Record& record) { record = {Verdict::Pass, digest_of(read_file(learner.file(name)))}; });
  }
  CHECK_SAYS(learner.pmpp({"check", "grayscale"}), "Next is vectoradd");
  learner.solve("vectoradd");
  CHECK_SAYS(learner.pmpp({"check"}), "That completes the path attention");
}

TEST_CASE("a choice of path that cannot be read is a warning, and is left alone") {
  const Learner learner;
  const fs::path file = learner.workspace.state() / "path.json";
  for (const auto& [text, why] : {std::pair{"{", "it is damaged"},
                                  {R"({"format": 2})", "a newer pmpp"},
                                  {R"({"format": 1, "path": "gone"})", "no path called gone"}}) {
    write_file(file, text);
    CHECK_SAYS(learner.pmpp({"list"}), why);
    learner.pmpp({"init"});
    CHECK(read_file(file) == text);
  }
}

}  // namespace pmpp::test
