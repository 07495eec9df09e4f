#include "cli/classroom.h"

namespace pmpp::cli {

void add_classroom_commands(CLI::App&, int&) {}

std::string describe_isolation() { return "none"; }

}  // namespace pmpp::cli
