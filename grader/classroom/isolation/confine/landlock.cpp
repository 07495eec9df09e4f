#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>

#include "classroom/isolation/confine/policy.h"

namespace pmpp::confine {
namespace {

// The kernel's interface is spelt out, because conda's compilers come with headers that are older than Landlock.
constexpr long CREATE_RULESET = 444;
constexpr long ADD_RULE = 445;
constexpr long RESTRICT_SELF = 446;
constexpr int ASK_VERSION = 1;
constexpr int PATH_BENEATH = 1;

constexpr std::uint64_t EXECUTE = 1 << 0;
constexpr std::uint64_t WRITE_FILE = 1 << 1;
constexpr std::uint64_t READ_FILE = 1 << 2;
constexpr std::uint64_t READ_FOLDER = 1 << 3;
constexpr std::uint64_t TRUNCATE = 1 << 14;

struct __attribute__((packed)) PathRule {
  std::uint64_t rights;
  std::int32_t descriptor;
};

void allow_path(int rules, const std::string& path, std::uint64_t rights) {
  const int descriptor = open(path.c_str(), O_PATH | O_CLOEXEC);
  if (descriptor < 0) return;
  if (!std::filesystem::is_directory(path)) rights &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
  const PathRule rule{rights, descriptor};
  require(syscall(ADD_RULE, rules, PATH_BENEATH, &rule, 0) == 0, "allow " + path);
  close(descriptor);
}

}  // namespace

int landlock_rules(const Policy& policy) {
  const long version = syscall(CREATE_RULESET, nullptr, 0, ASK_VERSION);
  require(version > 0, "use Landlock");
  // Versions 1, 2 and 3 know 13, 14 and 15 rights over files.
  const std::uint64_t every_right = (std::uint64_t{1} << (12 + std::min(version, 3L))) - 1;
  const auto rules = static_cast<int>(syscall(CREATE_RULESET, &every_right, sizeof every_right, 0));
  require(rules >= 0, "use Landlock");
  for (const std::string& path : policy.readable) allow_path(rules, path, EXECUTE | READ_FILE | READ_FOLDER);
  const std::uint64_t use = every_right & (READ_FILE | READ_FOLDER | WRITE_FILE | TRUNCATE);
  for (const std::string& path : policy.devices) allow_path(rules, path, use);
  if (policy.role == Role::GpuRunner) {
    // The driver looks itself up, and names its threads.
    allow_path(rules, "/proc/self", use);
    for (const char* path : {"/proc/driver", "/proc/sys/vm", "/proc/devices", "/proc/modules", "/proc/cpuinfo"})
      allow_path(rules, path, READ_FILE | READ_FOLDER);
  }
  allow_path(rules, policy.scratch, every_right);
  return rules;
}

void enter_landlock(int rules) { require(syscall(RESTRICT_SELF, rules, 0) == 0, "use Landlock"); }

}  // namespace pmpp::confine
