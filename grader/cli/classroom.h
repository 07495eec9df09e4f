/// @file
/// The instructor's commands.
#pragma once

#include <string>

namespace CLI {
class App;
}

namespace pmpp::cli {

void add_classroom_commands(CLI::App& app, int& exit_code);

/// How submissions would be isolated on this machine, for `pmpp doctor`.
std::string describe_isolation();

}  // namespace pmpp::cli
