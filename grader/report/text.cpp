#include "report/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "judge/catalog/case_name.h"

namespace pmpp {
namespace {

constexpr std::size_t MAX_FINDINGS = 10;
constexpr std::size_t MAX_PRINTED_LINES = 20;
constexpr std::size_t MAX_LINE_BYTES = 200;
constexpr std::size_t WIDTH = 76;
constexpr std::size_t NAME_COLUMN = 16;

std::string shown_line(const std::string& line) { return clipped(line, MAX_LINE_BYTES); }

std::string source_line(const Location& place, const SourceTexts& sources, const Palette& palette) {
  return fmt::format("{} {}\n", palette.dim(fmt::format("{:5} |", place.line)), shown_line(line_of(sources, place)));
}

std::string place_text(const Location& place) { return fmt::format("{}:{}", printable(place.file), place.line); }

std::string findings_text(const std::vector<Finding>& findings, const SourceTexts& sources, const Palette& palette) {
  std::string text;
  for (std::size_t i = 0; i < std::min(findings.size(), MAX_FINDINGS); ++i)
    text += "\n" + finding_text(findings[i], sources, palette);
  if (findings.size() > MAX_FINDINGS) text += fmt::format("\nand {} more findings\n", findings.size() - MAX_FINDINGS);
  return text;
}

std::string headline(const Result& result, const Palette& palette) {
  const auto passed = [&](bool on_gpu) {
    return std::ranges::count_if(
        result.cases, [&](const CaseResult& one) { return one.on_gpu == on_gpu && one.status == CaseStatus::Passed; });
  };
  const std::string name = palette.bold(result.exercise);
  if (result.verdict == Verdict::Unsupported) return fmt::format("{}  {}\n", name, palette.doubtful("UNSUPPORTED"));
  if (result.verdict == Verdict::Fail) {
    const bool on_gpu = !result.cases.empty() && result.cases.back().on_gpu;
    return trim(fmt::format("{}  {}  {}{}", name, palette.bad("FAIL"), spaced_case(result.failed_case),
                            on_gpu ? ", on the GPU" : "")) +
           "\n";
  }
  const std::string on_gpu = result.gpu.empty() ? "" : fmt::format(", {} on the {}", passed(true), result.gpu);
  return fmt::format("{}  {}  {} case{} on the emulator{}\n", name, palette.good("PASS"), passed(false),
                     passed(false) == 1 ? "" : "s", on_gpu);
}

std::string goal_text(const GoalResult& goal, const SourceTexts& sources, const Palette& palette) {
  if (!goal.met) return fmt::format("  {} {}\n", palette.dim("unknown"), goal.name);
  const std::string figure = fmt::format("{}, at {} {}", figure_text(goal.value.value_or(0)),
                                         goal.is_minimum ? "least" : "most", figure_text(goal.limit));
  std::string text = fmt::format("  {} {:15} {}\n", *goal.met ? palette.good("met    ") : palette.doubtful("missed "),
                                 goal.name, goal.note.empty() ? figure : goal.note);
  if (goal.note.empty()) text += fmt::format("          {}\n", palette.dim(goal.counts));
  if (!*goal.met && !goal.limiter.empty()) text += fmt::format("          limited by {}\n", goal.limiter);
  if (*goal.met || goal.costliest.file.empty()) return text;
  return text + fmt::format("          most of it at {}\n     {}", place_text(goal.costliest),
                            source_line(goal.costliest, sources, palette));
}

std::string printed_text(const Result& result, const Palette& palette) {
  const std::vector<std::string> lines = split(result.printed, '\n');
  if (lines.empty()) return result.shows_output ? "\nit printed nothing\n" : "";
  const std::size_t most = result.shows_output ? lines.size() : MAX_PRINTED_LINES;
  std::string text = "\nit printed:\n";
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i)
    text += fmt::format("  {} {}\n", palette.dim("|"), shown_line(lines[i]));
  return lines.size() > most ? text + "  and more, which --show-output shows\n" : text;
}

std::string kernels_text(const RunResult& result) {
  using namespace emulator;
  std::vector<std::pair<LaunchCounts, int>> kernels;
  for (const LaunchCounts& launch : result.profile.launches) {
    const auto known = std::ranges::find(kernels, launch.instance, [](const auto& one) { return one.first.instance; });
    if (known == kernels.end()) {
      kernels.emplace_back(launch, 1);
    } else {
      known->first.counts += launch.counts;
      ++known->second;
    }
  }
  const auto waste = [](const Counts& counts, const AccessCounters& loads, const AccessCounters& stores) {
    const u64 fewest = counts[loads.fewest] + counts[stores.fewest];
    return fewest == 0 ? "-"
                       : fmt::format("{:.2f}", static_cast<double>(counts[loads.moved] + counts[stores.moved]) /
                                                   static_cast<double>(fewest));
  };
  if (kernels.empty()) return "";
  constexpr const char* ROW = "{:16} {:>8} {:>12} {:>9} {:>9} {:>8} {:>10}\n";
  std::string text = "\n" + fmt::format(ROW, "", "", "predicted", "", "", "sectors", "wavefronts") +
                     fmt::format(ROW, "kernel", "launches", "on " + printable(result.predicted_for), "registers",
                                 "occupancy", "/needed", "/needed");
  for (const auto& [kernel, launches] : kernels) {
    const auto time = result.kernel_microseconds.find(kernel.instance);
    // A library's template arguments fill a screen.
    const std::string name = shown_line(kernel.from_library ? kernel.kernel : kernel.instance);
    const bool is_long = name.size() > NAME_COLUMN;
    text += is_long ? name + "\n" : "";
    text += fmt::format(ROW, is_long ? "" : name, launches,
                        time != result.kernel_microseconds.end() ? figure_text(time->second) + " µs" : "-",
                        kernel.registers, fmt::format("{:.0f} %", 100 * kernel.occupancy),
                        waste(kernel.counts, GLOBAL_LOADS, GLOBAL_STORES),
                        waste(kernel.counts, SHARED_LOADS, SHARED_STORES));
  }
  return text;
}

}  // namespace

std::string paragraph(const std::string& text) {
  std::string lines;
  for (std::string line : split(printable(text), '\n')) {
    for (std::size_t space = 0; line.size() > WIDTH && (space = line.rfind(' ', WIDTH)) != std::string::npos;
         line.erase(0, space + 1)) {
      lines += "  " + line.substr(0, space) + "\n";
    }
    lines += "  " + line + "\n";
  }
  return lines;
}

std::string place_and_line(const Location& place, const SourceTexts& sources, const Palette& palette) {
  return fmt::format("  {}\n{}", place_text(place), source_line(place, sources, palette));
}

std::string figure_text(double value) {
  if (value < 999.5) return fmt::format("{:.3g}", value);
  std::string digits = std::to_string(std::llround(value));
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string finding_text(const Finding& finding, const SourceTexts& sources, const Palette& palette) {
  const std::string kind(name_of(finding.kind));
  const std::string label =
      finding.fails() ? palette.bad(kind + ":")
                      : palette.doubtful(kind + (finding.severity == Severity::Warning ? " (warning):" : ":"));
  std::string text = fmt::format("{} {}\n", label, palette.bold(printable(finding.message)));
  const Location* before = nullptr;
  for (const Location& place : finding.locations) {
    const std::string note = place.note == finding.message ? "" : shown_line(place.note);
    if (before != nullptr && before->same_line(place)) {
      text += fmt::format("{} {}, on the same line\n", palette.dim("      |"), note);
    } else {
      text += fmt::format("  {}\n{}", trim(place_text(place) + "  " + note), source_line(place, sources, palette));
    }
    before = &place;
  }
  return text + paragraph(finding.detail) + paragraph(finding.advice);
}

std::string result_text(const Result& result, const std::string& check_command, const Palette& palette) {
  std::string text = headline(result, palette);
  for (const GoalResult& goal : result.goals) {
    text += result.verdict == Verdict::Pass ? goal_text(goal, result.sources, palette) : "";
    if (goal.met == false) text += paragraph(goal.explanation);
  }
  for (const CaseResult& one : result.cases) {
    if (one.status != CaseStatus::NotRun) continue;
    text += fmt::format("  {} {}{}\n", palette.dim("not run"), spaced_case(one.name),
                        one.on_gpu ? ", for want of time or memory on the GPU" : "");
  }
  text += findings_text(result.findings, result.sources, palette) + printed_text(result, palette);
  for (const std::string& note : result.notes) text += "\n" + paragraph(note);
  if (result.on_gpu_alone) {
    text += "\n" + paragraph(fmt::format("Its values were right on the {}. That is neither a pass nor a fail, since "
                                         "nothing has looked for races, or at who did the work.",
                                         result.gpu));
  } else if (result.verdict == Verdict::Unsupported) {
    text += "\n" + paragraph("This is neither a pass nor a fail. With a GPU, its values would be checked there.");
  }
  if (result.failed_case.empty() || check_command.empty()) return text;
  return text + fmt::format("\nagain: {}{}{} --seed {}\n", printable(check_command),
                            result.asks_for_hopper ? " --gpu h100" : "",
                            result.fails_alone ? " --case " + shell_word(result.failed_case) : "", result.seed);
}

std::string tally_text(const std::vector<Result>& results) {
  const auto count = [&](Verdict verdict) { return std::ranges::count(results, verdict, &Result::verdict); };
  return fmt::format("{} passed, {} failed, {} unsupported", count(Verdict::Pass), count(Verdict::Fail),
                     count(Verdict::Unsupported));
}

std::string run_text(const RunResult& result, const Palette& palette) {
  const auto errors = std::ranges::count_if(result.findings, &Finding::fails);
  const auto warnings = std::ranges::count(result.findings, Severity::Warning, &Finding::severity);
  const auto counted = [](auto count, const char* one, const char* many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
  };
  const bool stopped = std::ranges::count(result.findings, Kind::Unsupported, &Finding::kind) > 0;
  return (result.needs_hopper ? "\n" + paragraph(GOT_HOPPER) : "") + kernels_text(result) +
         findings_text(result.findings, result.sources, palette) +
         fmt::format("\npmpp: {}{}, {}, {}\n", stopped ? "stopped at something unsupported, after " : "",
                     counted(result.profile.launch_count, "launch", "launches"), counted(errors, "error", "errors"),
                     counted(warnings, "warning", "warnings"));
}

}  // namespace pmpp
