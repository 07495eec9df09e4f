/// @file
/// Each command's options, as plain data, and the function that carries it out and gives the exit code.
/// Only main.cpp knows how they are spelt on the command line.
#pragma once

#include <algorithm>

#include "course/checking.h"
#include "judge/trace.h"

namespace pmpp::cli {

enum ExitCode : std::uint8_t { PASSED = 0, FAILED = 1, BAD_SETUP = 2, UNSUPPORTED = 3 };

struct CheckArguments : CheckRequest {
  bool json = false;
  std::string junit;
  std::string html;
};

struct ProfileArguments : CheckRequest {
  std::string gpu = timing::USUAL_GPU;
  bool json = false;
  std::string html;
};

struct RunArguments {
  RunOptions options;
  std::string report;
  std::string html;
};

struct TraceArguments : CheckRequest {
  Focus focus;
  RunOptions program;  ///< without its files, which are the targets
  bool json = false;
  std::string replay;
};

struct ServeArguments {
  std::string exercise;  ///< to open; the first unfinished one, if empty
  std::optional<int> port;
  bool opens_browser = true;
};

struct HintArguments {
  std::string exercise;  ///< the first unfinished one, if empty
  int number = 0;        ///< of the last hint to show, or 0 for one more than before
};

/// One failure decides, and otherwise one that is unsupported.
template <class Results, class VerdictOf>
int exit_code_for(const Results& results, VerdictOf verdict) {
  if (std::ranges::count(results, Verdict::Fail, verdict) > 0) return FAILED;
  return std::ranges::count(results, Verdict::Unsupported, verdict) > 0 ? UNSUPPORTED : PASSED;
}

int check_command(const CheckArguments& arguments);
int bench_command(const CheckArguments& arguments);
int profile_command(const ProfileArguments& arguments);
int calibrate_command(const std::string& name);
int run_command(const RunArguments& arguments);
int trace_command(const TraceArguments& arguments);
int serve_command(const ServeArguments& arguments);
/// The words are those of a command line of nvcc's.
int nvcc_command(const std::vector<std::string>& words);
int watch_command(const std::string& exercise, DeviceChoice device);
int list_command(bool json);
int hint_command(const HintArguments& arguments);
int reset_command(const std::string& exercise);
int init_command(const std::string& folder, const std::string& path);
int doctor_command();

}  // namespace pmpp::cli
