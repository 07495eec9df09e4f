#include "course/editing.h"

#include "base/errors.h"
#include "tests/cli/support/learner.h"

namespace pmpp::test {

TEST_CASE("a save keeps the file's line endings, mark, encoding and permissions") {
  const Learner learner;
  const NamedExercise& one = exercise("vectoradd");
  const fs::path file = learner.file("vectoradd");
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> styles = {{"a\n", "é\nb\n"},
                                                                   {"a\r\n", "é\r\nb\r\n"},
                                                                   {"\xef\xbb\xbf"
                                                                    "a\r\n",
                                                                    "\xef\xbb\xbfé\r\nb\r\n"},
                                                                   {"\xff\xfe"
                                                                    "a\0\n\0"s,
                                                                    "\xff\xfe\xe9\0\n\0b\0\n\0"s}};
  for (const auto& [before, after] : styles) {
    write_file(file, before);
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    const WorkText opened = open_work(learner.workspace, one);
    CHECK(opened.text == "a\n");
    const Saved saved = save_work(learner.workspace, one, "é\nb\n", opened.digest);
    CHECK(read_file(file) == after);
    CHECK(saved.now.digest == open_work(learner.workspace, one).digest);
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  }
}

TEST_CASE("a save never overwrites what another editor wrote, nor follows a link out of the workspace") {
  const Learner learner;
  const NamedExercise& one = exercise("vectoradd");
  const fs::path file = learner.file("vectoradd");
  const WorkText opened = open_work(learner.workspace, one);
  write_file(file, "theirs\n");
  const Saved saved = save_work(learner.workspace, one, "mine\n", opened.digest);
  CHECK(read_file(file) == "theirs\n");
  CHECK(read_file(saved.set_aside.value()) == "mine\n");

  const fs::path outside = learner.home.path() / "outside.cu";
  fs::rename(file, outside);
  fs::create_symlink(outside, file);
  CHECK_THROWS_WITH_AS(open_work(learner.workspace, one), doctest::Contains("out of the workspace"), SetupError);
  CHECK_THROWS_AS(save_work(learner.workspace, one, "mine\n", saved.now.digest), SetupError);
  CHECK(read_file(outside) == "theirs\n");
}

}  // namespace pmpp::test
