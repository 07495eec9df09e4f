/// @file
/// Each command's options, as plain data, and the function that carries it out and gives the exit code.
/// Only main.cpp knows how they are spelt on the command line.
#pragma once

#include "judge/check.h"
#include "judge/run.h"

namespace pmpp::cli {

enum ExitCode : std::uint8_t { PASSED = 0, FAILED = 1, BAD_SETUP = 2, UNSUPPORTED = 3 };

struct CheckArguments {
  std::vector<std::string> targets;
  std::string exercise;
  DeviceChoice device = DeviceChoice::Auto;
  std::optional<std::uint64_t> seed;
  std::string only_case;
  std::optional<Seconds> timeout;
  bool json = false;
  std::string junit;
};

struct RunArguments {
  RunOptions options;
  std::string report;
};

int check_command(const CheckArguments& arguments);
int run_command(const RunArguments& arguments);
int list_command(bool json);
int doctor_command();

}  // namespace pmpp::cli
