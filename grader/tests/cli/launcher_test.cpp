#include "tests/classroom/support/course.h"

namespace pmpp::test {
namespace {

/// How many files the launcher compiles at once with 16 cores, 64 GiB and no cgroup, unless `files` say otherwise.
std::string build_jobs_with(const FileTree& files) {
  const TemporaryFolder root;
  write_tree(root.path(), {{"proc/meminfo", "MemTotal:       67108864 kB\nMemFree:  1024 kB\n"}});
  write_tree(root.path(), files);
  // nproc reports OMP_NUM_THREADS where that is set.
  return run_command({.arguments = {"/bin/bash", "-euo", "pipefail", "-c", R"(source "$0"; build_jobs "$1")",
                                    test_file("../setup.sh"), root.path()},
                      .variables = {{"OMP_NUM_THREADS", "16"}, {"OMP_THREAD_LIMIT", "16"}}})
      .output;
}

}  // namespace

TEST_SUITE("unit") {
  TEST_CASE("the launcher builds on every core where memory is plentiful") {
    CHECK(build_jobs_with({}) == "16\n");
    CHECK(build_jobs_with({{"proc/self/cgroup", "4:memory:/\n0::/a\n"},
                           {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                           {"sys/fs/cgroup/a/memory.max", "max\n"},
                           {"sys/fs/cgroup/b/memory.max", "10\n"}}) == "16\n");
    CHECK(build_jobs_with({{"proc/self/cgroup", "0::/../other\n"}, {"sys/fs/cgroup/memory.max", "10\n"}}) == "16\n");
  }

  TEST_CASE("the launcher starts no more compilers than the memory holds, and at least one") {
    CHECK(build_jobs_with({{"proc/meminfo", "MemTotal: 4194304 kB\n"}}) == "6\n");
    CHECK(build_jobs_with({{"proc/self/cgroup", "0::/users/7/job:1\n"},
                           {"sys/fs/cgroup/users/memory.max", "2147483648\n"},
                           {"sys/fs/cgroup/users/7/job:1/memory.max", "8589934592\n"}}) == "3\n");
    CHECK(build_jobs_with({{"proc/self/cgroup", "4:memory:/docker/1f\n"},
                           {"sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n"}}) == "1\n");
  }
}

}  // namespace pmpp::test
