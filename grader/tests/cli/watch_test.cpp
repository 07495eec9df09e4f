#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "course/saves.h"
#include "tests/cli/support/learner.h"

namespace pmpp::test {

TEST_CASE("a save is seen once, however the editor makes it and whatever the file's time says") {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "a.cu";
  write_file(file, "one");
  SaveWatcher saves;
  saves.watch(file);
  const auto saves_seen = [&] { return saves.poll().size() + saves.poll().size() + saves.poll().size(); };
  CHECK(saves_seen() == 0);

  const fs::file_time_type time = fs::last_write_time(file);
  std::ofstream(file) << "two";
  fs::last_write_time(file, time);
  CHECK(saves_seen() == 1);

  fs::rename(file, folder.path() / "a.cu~");
  CHECK(saves_seen() == 0);
  write_file(file, "thr");
  CHECK(saves.poll().empty());
  write_file(file, "three");
  CHECK(saves_seen() == 1);

  // This one was saved while the text before it was being graded.
  saves.watch_sources({.sources = {{file, "two"}}});
  CHECK(saves_seen() == 1);
}

TEST_CASE("watch grades on save, follows the learner between files, and obeys its keys") {
  const Learner learner;
  OnTerminal watch({"watch"}, in_folder(learner.workspace.root));
  CHECK_SAYS(watch.until("q quit"), "vectoradd  FAIL");
  watch.press("h");
  CHECK_SAYS(watch.until("q quit"), "hint 1 of 3");
  learner.solve("vectoradd");
  CHECK_SAYS(watch.until("q quit"), "press n");
  watch.press("n");
  CHECK_SAYS(watch.until("q quit"), "grayscale  FAIL");
  watch.press("l");
  CHECK_SAYS(watch.until("q quit"), "vectoradd          done");

  const fs::path header = learner.file("vectoradd").parent_path() / "mine.cuh";
  write_file(header, "#error not yet\n");
  write_file(learner.file("vectoradd"), "#include \"mine.cuh\"\n");
  CHECK_SAYS(watch.until("q quit"), "compile-error");
  write_file(header, read_file(solution_file(exercise("vectoradd"))));
  CHECK_SAYS(watch.until("q quit"), "vectoradd  PASS");

  fs::remove(learner.file("vectoradd"));
  watch.press("r");
  CHECK_SAYS(watch.until("q quit"), "is missing");
  watch.press("q");
  CHECK(watch.process().wait_for(Seconds(60)) == 0);
  CHECK(watch.becomes_ordinary(true));
}

TEST_CASE("watch gives the terminal back when a signal ends or stops it") {
  const Learner learner;
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGABRT}) {
    INFO("signal ", signal);
    OnTerminal watch({"watch"}, in_folder(learner.workspace.root));
    watch.until("q quit");
    REQUIRE(watch.becomes_ordinary(false));
    watch.process().signal(SIGTSTP);
    REQUIRE(watch.becomes_ordinary(true));
    // It gives the terminal back a moment before it stops, and a SIGCONT in between would be lost.
    REQUIRE(watch.becomes_ordinary(false, [&] { watch.process().signal(SIGCONT); }));
    watch.process().signal(signal);
    CHECK(watch.process().wait_for(Seconds(60)).has_value());
    CHECK(watch.becomes_ordinary(true));
  }
}

}  // namespace pmpp::test
