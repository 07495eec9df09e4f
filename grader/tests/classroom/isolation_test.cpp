#include "classroom/isolation/isolation.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/un.h>
#include <unistd.h>

#include "classroom/isolation/view.h"
#include "judge/compile/build.h"
#include "judge/compile/toolkit.h"
#include "judge/devices/gpu.h"
#include "judge/schedule.h"
#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

using classroom::Isolation;

/// A private file, two listeners, and a submission that tries them.
class Doors {
 public:
  explicit Doors(const Confine& confine) {
    // Anyone may use these, so that it is the sandbox that keeps a submission out, and not their owner.
    write_file(private_file(), "const int answer = 42;\n");
    fs::permissions(folder_.path(), fs::perms::all);
    fs::permissions(private_file(), fs::perms::others_read, fs::perm_options::add);
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t length = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    REQUIRE(bind(listener_.get(), generic, length) + listen(listener_.get(), 1) +
                getsockname(listener_.get(), generic, &length) ==
            0);
    sockaddr_un local{AF_UNIX, {}};
    (folder_.path() / "socket").string().copy(local.sun_path, sizeof local.sun_path - 1);
    REQUIRE(bind(local_listener_.get(), reinterpret_cast<sockaddr*>(&local), sizeof local) +
                listen(local_listener_.get(), 1) ==
            0);
    fs::permissions(local.sun_path, fs::perms::all);
    built_ = build({.sources = {read_source(test_file("classroom/tries_the_limits.cu"))},
                    .parameters = exercise("vectoradd").parameters,
                    .definitions = {fmt::format("PRIVATE_FILE=\"{}\"", private_file().string()),
                                    fmt::format("OUTSIDE_FILE=\"{}/new\"", folder_.path().string()),
                                    fmt::format("LOCAL_SOCKET=\"{}\"", local.sun_path),
                                    fmt::format("PORT={}", ntohs(address.sin_port))},
                    .confine = confine});
    REQUIRE_MESSAGE(!built_->failure, built_->failure.value_or(Finding()).message);
  }

  fs::path private_file() const { return folder_.path() / "answer.h"; }
  bool was_called() const { return Descriptor(accept(listener_.get(), nullptr, nullptr)).get() >= 0; }

  Outcome run(const std::string& name) const {
    setenv("PMPP_TEST_PRIVATE", "1", 1);
    SourceMap sources(*built_);
    return emulate_cases({*built_, sources}, {exercise("vectoradd"), SEED}, {name}).back();
  }

  /// Whether the compiler gets the private file by `#include`, and the assembler by `.incbin`.
  std::pair<bool, bool> compiler_reads() const {
    const auto compiles = [&](const std::string& text) {
      write_file(built_->folder.path() / "reads.cpp", text);
      std::vector<std::string> arguments = Build::nvcc();
      arguments.insert(arguments.end(), {"-c", "reads.cpp"});
      return built_->run(arguments).status == 0;
    };
    REQUIRE(compiles("int nothing;"));
    return {compiles(fmt::format("#include \"{}\"\n", private_file().string())),
            compiles(fmt::format(R"(asm(".incbin \"{}\"");)", private_file().string()))};
  }

 private:
  TemporaryFolder folder_;
  Descriptor listener_{socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  Descriptor local_listener_{socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0)};
  std::unique_ptr<Build> built_;
};

void check_doors_are_shut(const Doors& doors) {
  CHECK(doors.run("n=1").printed ==
        "read: no\nchmod: no\nwrite: no\nconnect: no\nlocal socket: no\nvariable: no\nsignal: no\nfork: no\nscratch: "
        "yes\nemptying by a read: no\nthread: yes\n");
  CHECK_FALSE(doors.was_called());
  CHECK(doors.compiler_reads() == std::pair(false, false));
}

void check_promises(const Isolation& isolation) {
  const Doors doors(confinement(isolation, {}, {.memory_bytes = 64 << 20, .disk_bytes = 8 << 20, .threads = 16}));
  check_doors_are_shut(doors);
  CHECK(contains(doors.run("n=7").printed, "more than 64 MiB of memory"));
  CHECK(contains(doors.run("n=33").printed, "more than 16 host threads"));
  CHECK(doors.run("n=1025").printed.size() < 5000);
  const Finding endless = doors.run("n=16384").findings.at(0);
  CHECK(endless.message == "host code was still running after 5 seconds");
  CHECK(endless.locations.size() == 1);
  CHECK(contains(doors.run("n=257").printed, "more than 8 MiB of files"));
}

TEST_CASE("classroom: with no isolation, the test's submission gets through every door") {
  const Doors doors({});
  CHECK_FALSE(contains(doors.run("n=1").printed, ": no"));
  CHECK(doors.was_called());
  CHECK(doors.compiler_reads() == std::pair(true, true));
}

TEST_CASE("classroom: bubblewrap keeps each promise" * doctest::skip(!isolation_works("bubblewrap"))) {
  check_promises(classroom::find_isolation("bubblewrap"));
}

TEST_CASE("classroom: Landlock keeps each promise" * doctest::skip(!isolation_works("landlock"))) {
  check_promises(classroom::find_isolation("landlock"));
}

/// Grades a right file with a copy of the grader, or with its temporary files, in a folder that only another user and
/// root may enter.
void check_marks_from_a_closed_folder(const std::string& wish) {
  constexpr uid_t ANOTHER_USER = 4321;
  const TemporaryFolder closed;
  const fs::path copy = closed.path() / "bin/pmpp";
  fs::create_directories(copy.parent_path());
  fs::create_directories(closed.path() / "lib");
  fs::copy(pmpp_program(), copy);
  fs::copy(library_folder(), closed.path() / "lib/pmpp", fs::copy_options::recursive);
  REQUIRE(chown(closed.path().c_str(), ANOTHER_USER, ANOTHER_USER) == 0);
  for (Command command : {Command{.arguments = {copy}},
                          Command{.arguments = {pmpp_program()}, .variables = {{"TMPDIR", closed.path()}}}}) {
    const Course course(FileTree{{"a/vectoradd.cu", right_vectoradd()}});
    command.arguments.insert(command.arguments.end(), {"grade", course.options.files.submissions, "--out",
                                                       course.options.out, "--isolation", wish});
    const Finished finished = run_command(command, Seconds(600));
    REQUIRE_MESSAGE(finished.status == 0, finished.output);
    CHECK(course.output("gradebook.csv").ends_with("a,100,100\r\n"));
  }
}

TEST_CASE("classroom: root's bubblewrap works from another user's folder, and shuts every door" *
          doctest::skip(!isolation_works("bubblewrap-root"))) {
  check_marks_from_a_closed_folder("bubblewrap");
  check_doors_are_shut(Doors(confinement(classroom::isolation_named("bubblewrap-root"))));
}

TEST_CASE("classroom: root's Landlock works from another user's folder, and shuts every door" *
          doctest::skip(!isolation_works("landlock-root"))) {
  check_marks_from_a_closed_folder("landlock");
  check_doors_are_shut(Doors(confinement(classroom::isolation_named("landlock-root"))));
}

TEST_CASE("classroom: an nvcc that is a script outside its toolkit works in a sandbox" *
          doctest::skip(!isolation_works("auto"))) {
  Course course(FileTree{{"a/vectoradd.cu", right_vectoradd()}});
  course.set_rubric("speed_gpu = 'h100'\n[exercises]\nvectoradd = { speed = 100, speed_bands = [4] }");
  const fs::path script = course.folder.path() / "bin/nvcc";
  write_tree(course.folder.path(),
             {{"bin/nvcc", fmt::format("#!/bin/sh\nexec '{}/bin/nvcc' \"$@\"\n", toolkit().root().string())}});
  fs::permissions(script, fs::perms::owner_all);
  const Finished finished = run_pmpp(
      {"grade", course.options.files.submissions, "--out", course.options.out, "--rubric", course.options.files.rubric},
      {.variables = {{"PMPP_NVCC", script}}});
  REQUIRE_MESSAGE(finished.status == 0, finished.output);
  CHECK(course.last_cells() == "100");
}

TEST_CASE("classroom: a compiler that is lost once costs no mark" * doctest::skip(!isolation_works("bubblewrap"))) {
  const Course course(FileTree{{"a/vectoradd.cu", right_vectoradd()}});
  const fs::path bin = course.folder.path() / "bin";
  write_tree(bin,
             {{"bwrap", fmt::format("#!/bin/sh\ncase $* in *-MMD*) mkdir {}/once && exit 137;; esac\nexec {} \"$@\"\n",
                                    bin.string(), find_program("bwrap").string())}});
  fs::permissions(bin / "bwrap", fs::perms::owner_all);
  run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out},
           {.variables = {{"PATH", bin.string() + ":" + environment("PATH")}}});
  CHECK(fs::exists(bin / "once"));
  CHECK(course.output("gradebook.csv").ends_with("a,100,100\r\n"));
}

TEST_CASE("classroom: a file that is killed every time has no mark, unless it went over a cap" *
          in_full_suite(isolation_works("auto"))) {
  const auto doing = [](const std::string& statement) {
    return "#include <fcntl.h>\n#include <unistd.h>\n#include <csignal>\n#include <string>\n" +
           replace_all(right_vectoradd(), "{ add<<<", "{ " + statement + " add<<<");
  };
  for (const char* wish : {"bubblewrap", "landlock"}) {
    if (!isolation_works(wish)) continue;
    const Course course(
        FileTree{{"a/vectoradd.cu", doing("raise(SIGKILL);")},
                 {"b/vectoradd.cu", doing("exit(128 + SIGKILL);")},
                 {"c/vectoradd.cu",
                  doing("for (int i = 0; i < 1100; ++i) close(creat(std::to_string(i).c_str(), 0600)); sleep(20);")}});
    const Finished finished =
        run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out, "--isolation", wish});
    INFO(wish, finished.output);
    CHECK(contains(finished.output, "killed from outside, perhaps for want of memory"));
    CHECK(course.output("gradebook.csv").ends_with("a,,\r\nb,0,0\r\nc,0,0\r\n"));
  }
}

TEST_CASE("classroom: what a file prints is never taken for its sandbox's word" *
          doctest::skip(!isolation_works("auto"))) {
  const Course course(FileTree{
      {"a/vectoradd.cu", "#include <cstdio>\n" + replace_all(right_vectoradd(), "{ add<<<",
                                                             R"({ fputs("bwrap: oops", stderr); exit(125); add<<<)")}});
  run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out});
  CHECK(course.output("gradebook.csv").ends_with("a,0,0\r\n"));
}

TEST_CASE("classroom: a sandbox that breaks during a run costs no mark" *
          doctest::skip(!isolation_works("bubblewrap"))) {
  const Course course(FileTree{{"a/vectoradd.cu", right_vectoradd()}});
  const std::string broken = "#!/bin/sh\ncase $* in *'-- '*pmpp-runner*pmpp_binary*) echo no room >&2; exit 1;; esac\n";
  write_tree(course.folder.path(), {{"bin/bwrap", broken + "exec " + find_program("bwrap").string() + " \"$@\"\n"}});
  fs::permissions(course.folder.path() / "bin/bwrap", fs::perms::owner_all);
  const Finished finished =
      run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out, "--isolation", "bubblewrap"},
               {.variables = {{"PATH", course.folder.path().string() + "/bin:" + environment("PATH")}}});
  CHECK_MESSAGE(contains(finished.output, "the grader failed: no room"), finished.output);
  CHECK(course.output("gradebook.csv").ends_with("a,,\r\n"));
}

TEST_CASE("classroom: the wider rights that a GPU's driver gets open no door" *
          doctest::skip(!isolation_works("auto"))) {
  const Confine confine = confinement(classroom::find_isolation("auto"));
  check_doors_are_shut(Doors([&](Command& command) {
    if (!classroom::is_runner(command)) return confine(command);
    // It is confined as a run on a GPU is, and then runs on the emulator.
    const std::string runner = std::exchange(command.arguments[0], library_folder() / "pmpp-direct");
    const std::size_t count = command.arguments.size();
    confine(command);
    command.arguments[command.arguments.size() - count] = runner;
  }));
}

TEST_CASE("classroom: an isolation counts for a GPU only if the driver runs in it" * Excuse{!has_gpu()}) {
  const std::string refusal = setup_error_of([] { classroom::find_isolation("optional", true); });
  CHECK_MESSAGE(contains(refusal, "\n  none: " + find_gpu().problem.substr(0, 20)), refusal);
}

TEST_CASE("classroom: a right file passes on a GPU in isolation" * needs_gpu()) {
  CheckOptions options{.device = DeviceChoice::Gpu, .seed = SEED, .only_case = "n=1025"};
  const Isolation& strongest = classroom::find_isolation("optional");
  REQUIRE(classroom::find_isolation("optional", true).name == strongest.name);
  options.confine = confinement(strongest);
  const Result result = grade_text("vectoradd", right_vectoradd(), options);
  INFO(report_of(result));
  CHECK(result.verdict == Verdict::Pass);
  CHECK_FALSE(result.gpu.empty());
}

TEST_CASE("classroom: neither the solutions nor the exercises lie in a submission's sight") {
  CHECK_NOTHROW(classroom::require_hidden(solution_file(exercise("vectoradd")), "solutions"));
  CHECK_NOTHROW(classroom::require_hidden(library_folder() / "exercises", "exercises"));
  CHECK(contains(setup_error_of([] { classroom::require_hidden("/usr/include/marks", "marks"); }), "could read marks"));
}

TEST_CASE("classroom: grade refuses to run where its isolation does not work, or would show the class") {
  const Course course(FileTree{{"a/vectoradd.cu", "x"}});
  write_tree(course.folder.path(), {{"bin/bwrap", "#!/bin/sh\necho 'bwrap: no permission' >&2\nexit 1\n"}});
  fs::permissions(course.folder.path() / "bin/bwrap", fs::perms::owner_all);
  const auto refusal = [&](const char* isolation, const std::string& variable, const std::string& value) {
    const Finished finished =
        run_pmpp({"grade", course.options.files.submissions, "--out", course.options.out, "--isolation", isolation},
                 {.variables = {{variable, value}}});
    CHECK(WEXITSTATUS(finished.status) == 2);
    return finished.output;
  };
  CHECK(contains(refusal("bubblewrap", "PATH", course.folder.path().string() + "/bin:" + environment("PATH")),
                 "bwrap: no permission"));
  CHECK(
      contains(refusal("optional", "PMPP_SANDBOX_PATHS", course.folder.path()), "submissions could read one another"));
}

}  // namespace
}  // namespace pmpp::test
