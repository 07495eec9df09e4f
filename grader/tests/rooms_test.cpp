#include <nlohmann/json.hpp>

#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// The build's own command for one of a room's files, up to the names of its output and its source.
std::string compiler_of(const std::string& room) {
  const fs::path commands = library_folder() / "../../compile_commands.json";
  for (const nlohmann::json& entry : nlohmann::json::parse(read_file(commands))) {
    const std::string command = entry.at("command");
    if (contains(command, "/pmpp_" + room + ".dir/")) return command.substr(0, command.find(" -o "));
  }
  throw std::runtime_error("the build has no library for " + room);
}

Finished include_in(const std::string& room, const std::string& header) {
  const TemporaryFolder folder;
  write_file(folder.path() / "probe.cpp", "#include \"" + header + "\"\n");
  return run_command({{"/bin/sh", "-c", compiler_of(room) + " -E -o probe.ii probe.cpp"}, folder.path()});
}

}  // namespace

TEST_CASE("an include that points up the rooms does not compile") {
  const std::vector<std::pair<std::string, std::string>> headers_from_below = {
      {"base", "base/text.h"},          {"protocol", "protocol/finding.h"}, {"emulator", "emulator/gpu_model.h"},
      {"inspect", "inspect/formats.h"}, {"judge", "judge/result.h"},        {"report", "report/text.h"},
      {"course", "course/workspace.h"}, {"classroom", "classroom/words.h"}, {"web", "web/http.h"},
      {"cli", "cli/terminal.h"}};
  for (auto room = headers_from_below.begin(); room + 1 != headers_from_below.end(); ++room) {
    const std::string& above = room[1].second;
    INFO(room->first, " includes ", above);
    REQUIRE(fs::exists(test_file("..") / above));
    CHECK(include_in(room->first, room->second).status == 0);
    const Finished upwards = include_in(room->first, above);
    CHECK(upwards.status != 0);
    CHECK(contains(upwards.output, above));
  }
}

}  // namespace pmpp::test
