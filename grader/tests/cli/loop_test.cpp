#include <set>

#include "course/reading.h"
#include "course/workspace.h"
#include "judge/goals.h"
#include "tests/cli/support/learner.h"

namespace pmpp::test {

TEST_CASE("check leads from the starter, through a failure and a missed goal, to the next exercise") {
  const Learner learner;
  const std::string start = learner.pmpp({"check"}, 1);
  CHECK_SAYS(start, "vectoradd  FAIL");
  CHECK_SAYS(start, "This is still the starter");
  CHECK_SAYS(start, "edit   starter/01-data-parallelism/vectoradd.cu");
  CHECK(learner.status("vectoradd") == "new");

  write_file(learner.file("vectoradd"), read_file(test_file("cases/vectoradd.no_bounds_check.cu")));
  CHECK(learner.status("vectoradd") == "edited");
  const std::string failure = learner.pmpp({"check"}, 1);
  CHECK_SAYS(failure, "lesson chapters/01-data-parallelism/README.md, at \"The last block\"");
  CHECK_SAYS(failure, "causes docs/findings/out-of-bounds.md");
  CHECK_SAYS(failure, "hint   pmpp hint vectoradd");
  CHECK(learner.status("vectoradd") == "failing");

  learner.solve("vectoradd", ".naive");
  CHECK_SAYS(learner.pmpp({"check"}), "Or go on to grayscale");
  CHECK(learner.status("vectoradd") == "passed");
  const std::string list = learner.pmpp({"list"});
  CHECK_SAYS(list, "misses: parallel");
  CHECK_SAYS(list, "> grayscale");

  // The edit brings a bare check back to this exercise, and one case is not enough to finish it.
  learner.solve("vectoradd");
  CHECK_SAYS(learner.pmpp({"check", "--case", "n=1"}), "To try every case");
  CHECK(learner.status("vectoradd") == "edited");
  CHECK_SAYS(learner.pmpp({"check"}), "Next is grayscale");
  CHECK(learner.status("vectoradd") == "done");
  CHECK_SAYS(learner.pmpp({"check"}, 1), "grayscale  FAIL");
}

TEST_CASE("a lesson's commands work in a workspace, and another's file earns no progress") {
  const Learner learner;
  CHECK_SAYS(learner.pmpp({"check", "solutions/01-data-parallelism/vectoradd.cu"}), "vectoradd  PASS");
  CHECK(learner.status("vectoradd") == "new");
  CHECK_FALSE(fs::exists(learner.workspace.state() / "progress.json"));
}

TEST_CASE("commands understand the other ways in which a learner names things") {
  const Learner learner;
  for (const char* chapter : {"1", "01", "01-data-parallelism"})
    CHECK_SAYS(learner.pmpp({"check", chapter}, 1), "vectoradd  FAIL");
  CHECK_SAYS(learner.pmpp({"hint", "starter/02-grids/blur.cu"}), "blur, hint 1");
  CHECK_SAYS(learner.pmpp({"check", "blur.cu"}, 2), "give just its name: blur");
  CHECK_SAYS(learner.pmpp({"help", "watch"}), "h hint");
  CHECK_SAYS(learner.pmpp({"chek"}, 2), "The commands are:\n  init check watch");
}

TEST_CASE("hint shows one more each time, and stops at the last") {
  const Learner learner;
  const std::string first = learner.pmpp({"hint"});
  CHECK_SAYS(first, "vectoradd, hint 1 of 3");
  CHECK_FALSE(contains(first, "hint 2"));
  CHECK_SAYS(learner.pmpp({"hint"}), "hint 2 of 3");
  CHECK_FALSE(contains(learner.pmpp({"hint", "--number", "1"}), "hint 2"));
  CHECK_SAYS(learner.pmpp({"hint"}), "That is the last hint");
  CHECK_SAYS(learner.pmpp({"hint"}), "hint 3 of 3");
  CHECK_FALSE(contains(learner.pmpp({"hint", "blur"}), "hint 2"));
  CHECK_SAYS(learner.pmpp({"hint", "blurr"}, 2), "Did you mean blur?");
  learner.pmpp({"hint", "--number", "0"}, 2);
}

TEST_CASE("hints are read from any arrangement of a task page") {
  const std::vector<std::string> pieces = {"<details>", "<summary>", "</summary>", "</details>",
                                           "Hint 1",    "\n",        "a < b"};
  Random random(SEED);
  for (int round = 0; round < 300; ++round) {
    std::string page, soup;
    std::vector<std::string> expected;
    for (Index block = random.integer(0, 5); block > 0; --block) {
      const bool is_hint = random.chance(0.7);
      const std::string body = "`i < " + std::to_string(random.bits()) + "`\n\nmore";
      page += std::string("text\n<details>") + (random.chance(0.5) ? "\n" : "") + "<summary>" +
              (is_hint ? "Hint 2" : "Solution") + "</summary>\n\n" + body + "\n\n</details>\n";
      if (is_hint) expected.push_back(body);
    }
    CHECK(hints_in(page) == expected);
    for (int i = 0; i < 30; ++i) soup += pieces[random.integer(0, std::ssize(pieces) - 1)];
    for (const std::string& hint : hints_in(soup)) CHECK(contains(soup, hint));
  }
}

TEST_CASE(
    "whatever a lesson says that it explains is a finding, a goal or a limiter, and has a place for every chapter") {
  std::set<std::string> known;
  for (const auto& [kind, name] : KIND_NAMES) known.emplace(name);
  // Each of these has its own page in the manual.
  const std::set<std::string> findings = known;
  for (const timing::LimiterWords& limiter : timing::all_limiters()) known.emplace(limiter.name);
  for (const NamedExercise& one : catalog().all()) {
    for (const Goal& goal : one.goals) known.emplace(name_of(goal));
  }
  for (const Passage& passage : passages(catalog())) {
    INFO(passage.exercise->chapter, ", ", passage.heading, ": ", passage.topic);
    CHECK(known.contains(passage.topic));
    if (findings.contains(passage.topic)) continue;
    CHECK(passage_for(catalog(), {.goals = {{.name = passage.topic, .met = false}}}).has_value());
  }
  CHECK(passage_on(catalog(), "cheap terms", "18-science").value().is_for_every_chapter);
  Result result{.chapter = "05-histogram", .findings = {{.kind = Kind::Race}}};
  CHECK(passage_for(catalog(), result).value().heading == "Lost updates");
  result.chapter = "12-ragged";
  CHECK(passage_for(catalog(), result).value().exercise->chapter == "03-tiling");
}

TEST_CASE("reset keeps every file that it replaces, byte for byte") {
  const Learner learner;
  const std::vector<std::string> works = {"// first\r\n\xff", "// second"};
  for (const std::string& work : works) {
    write_file(learner.file("blur"), work);
    CHECK_SAYS(learner.pmpp({"reset", "blur"}), "is kept in .pmpp/replaced/blur.");
    CHECK(read_file(learner.file("blur")) == pristine_starter(exercise("blur")));
  }
  CHECK_FALSE(contains(learner.pmpp({"reset", "blur"}), "is kept"));
  CHECK(read_file(learner.workspace.state() / "replaced/blur.1.cu") == works[0]);
  CHECK(read_file(learner.workspace.state() / "replaced/blur.2.cu") == works[1]);

  fs::remove_all(learner.file("blur").parent_path());
  CHECK_SAYS(learner.pmpp({"check", "blur"}, 2), "To get its starter: pmpp reset blur");
  learner.pmpp({"reset", "blur"});
  CHECK(fs::exists(learner.file("blur")));
}

TEST_CASE("reset replaces nothing if it cannot keep a copy") {
  const Learner learner;
  write_file(learner.file("blur"), "// mine");
  write_file(learner.workspace.state() / "replaced", "in the way");
  CHECK_SAYS(learner.pmpp({"reset", "blur"}, 2), "cannot make the folder");
  CHECK(read_file(learner.file("blur")) == "// mine");
}

TEST_CASE("a report never replaces source code") {
  const Learner learner;
  write_file(learner.file("blur"), "// mine");
  for (const char* option : {"--html", "--junit"})
    CHECK_SAYS(learner.pmpp({"check", option, learner.file("blur")}, 2), "is a name for source code");
  CHECK_SAYS(learner.pmpp({"run", "a.cu", "--report", learner.file("blur")}, 2), "is a name for source code");
  CHECK_SAYS(learner.pmpp({"check", "--html", "nowhere/report.html"}, 2), "there is no folder nowhere");
  CHECK(read_file(learner.file("blur")) == "// mine");
}

TEST_CASE("colour and the status line follow the terminal and NO_COLOR") {
  const Learner learner;
  CHECK_FALSE(contains(learner.pmpp({"check"}, 1), "\x1b"));
  for (const std::string no_color : {"", "1"}) {
    Command setting = in_folder(learner.workspace.root);
    setting.variables["NO_COLOR"] = no_color;
    const std::string shown = OnTerminal({"check"}, setting).until("hint vectoradd");
    CHECK_SAYS(shown, "vectoradd: compiling");
    CHECK(contains(shown, "\x1b[0m") == no_color.empty());
  }
}

}  // namespace pmpp::test
