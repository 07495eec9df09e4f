#include "report/trace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "inspect/replay/way.h"
#include "judge/catalog/case_name.h"
#include "judge/focus.h"

namespace pmpp {
namespace {

using namespace inspect;

constexpr std::size_t MOST_LAUNCHES_SHOWN = 8;
constexpr std::size_t MOST_STOPS_SHOWN = 2000;
constexpr std::size_t LINE_BYTES = 200;
constexpr std::size_t NOTE_WIDTH = 68;

class WayText {
 public:
  WayText(const Trace& trace, const ThreadId& thread, const Palette& palette)
      : trace_(trace), recording_(trace.recording), thread_(thread), palette_(palette) {}

  std::string whole() {
    text_ =
        "\n" +
        palette_.bold(printable(fmt::format("{}, in launch {}: {}", thread_text(recording_, thread_),
                                            thread_.launch + 1, launch_text(recording_.launches[thread_.launch])))) +
        "\n";
    const std::vector<Stop> stops = way_of(recording_, thread_, trace_.element);
    for (std::size_t at = 0, shown = 0; at < stops.size(); ++shown) {
      if (shown == MOST_STOPS_SHOWN)
        return text_ + fmt::format("and {} more lines, which --json has\n", stops.size() - at);
      if (stops[at].folded_rounds == 0) {
        add(stops[at++]);
        continue;
      }
      text_ += palette_.dim(fmt::format("  ... | {} more rounds of the loop on line {}", stops[at].folded_rounds,
                                        place_of(stops[at]).line)) +
               "\n";
      at += stops[at].folded_stops;
    }
    return text_;
  }

 private:
  const Location& place_of(const Stop& stop) const { return recording_.lines[recording_.steps[stop.step].line]; }
  void note(const std::string& words) { text_ += fmt::format("{}     {}\n", palette_.dim("      |"), words); }

  std::string other_thread(const ThreadId& other) const {
    if (other.launch != thread_.launch)
      return fmt::format("{} in launch {}", thread_text(recording_, other), other.launch + 1);
    std::string words = thread_text(recording_, other);
    if (other.block != thread_.block) return words;
    return other.thread == thread_.thread ? "this thread" : words.substr(0, words.find(" of block"));
  }

  std::string writer_text(const ThreadAccess& access) const {
    if (access.writer == 0) return "";
    const int line = recording_.lines[recording_.writes[access.writer / WARP_SIZE].line].line;
    const std::optional<ThreadId> thread = thread_of(recording_, access.writer);
    return fmt::format(", {} by {}{}", access.kind == Touch::READ ? "written" : "last written",
                       thread ? other_thread(*thread) : "the host", line > 0 ? fmt::format(" on line {}", line) : "");
  }

  std::string access_text(const ThreadAccess& access) const {
    const RecordedArray& array = recording_.arrays[access.array];
    const std::string element = printable(element_text(array.name, array.extents, access.index));
    const char* verb = access.kind == Touch::READ ? "reads" : access.kind == Touch::WRITE ? "writes" : "updates";
    if (access.values.empty()) return fmt::format("{} {}, which has no value", verb, element);
    std::vector<std::string> values;
    values.reserve(access.values.size());
    for (const u64 bits : access.values) values.push_back(value_text(recording_, array.format, bits));
    return fmt::format("{} {}{}{} {}{}", verb, element, values.size() > 1 ? " on" : "",
                       access.kind == Touch::UPDATE ? " atomically, and its warp leaves" : " =",
                       fmt::join(values, ", "), writer_text(access));
  }

  void add(const Mark& mark, u32 side) {
    if (!mark.is_race) return note(palette_.bad("fault: ") + printable(mark.sides[side].does));
    std::string words = "nothing orders this and work on another stream";
    if (mark.sides.size() == 2) {
      const Mark::Side& other = mark.sides[1 - side];
      words = fmt::format("{} {}{}, and nothing orders the two", other_thread(other.thread), other.does,
                          other.step == NONE
                              ? ""
                              : fmt::format(" on line {}", recording_.lines[recording_.steps[other.step].line].line));
    }
    note(palette_.bad("race: ") + printable(words));
  }

  void add(const Stop& stop) {
    const Location& place = place_of(stop);
    if (std::exchange(file_, place.file) != place.file) text_ += "  " + printable(place.file) + "\n";
    text_ += fmt::format("{} {}\n", palette_.dim(fmt::format("{:5} |", place.line)),
                         clipped(line_of(trace_.sources, place), LINE_BYTES));
    for (const ThreadAccess& access : stop.accesses) note(palette_.good(access_text(access)));
    std::string row;
    for (const auto& [variable, bits] : stop.assignments) {
      const Variable& named = recording_.variables[variable];
      const std::string words = printable(named.name + " = " + value_text(recording_, named.format, bits));
      if (!row.empty() && row.size() + words.size() > NOTE_WIDTH) note(palette_.good(std::exchange(row, "") + ","));
      row += (row.empty() ? "" : ", ") + words;
    }
    if (!row.empty()) note(palette_.good(row));
    if (recording_.steps[stop.step].is_barrier != 0) note(palette_.doubtful("waits at the barrier"));
    for (const auto& [mark, side] : stop.marks) add(recording_.marks[mark], side);
  }

  const Trace& trace_;
  const inspect::Recording& recording_;
  ThreadId thread_;
  const Palette& palette_;
  std::string text_;
  std::string file_;
};

}  // namespace

std::string value_text(const inspect::Recording& recording, Format format, u64 bits) {
  if (format != Format::Pointer) return number_text(format, bits);
  if (bits >> 32 == 0) return bits == 0 ? "nullptr" : "a pointer";
  const RecordedArray& array = recording.arrays[(bits >> 32) - 1];
  return "&" + element_text(array.name, array.extents, static_cast<s32>(bits));
}

std::string thread_text(const inspect::Recording& recording, const ThreadId& thread) {
  const LaunchShape& launch = recording.launches[thread.launch];
  return emulator::describe_thread(launch.grid, launch.block, thread.block, thread.thread);
}

std::optional<ThreadId> thread_of(const inspect::Recording& recording, Writer writer) {
  const Write& write = recording.writes[writer / WARP_SIZE];
  if (write.launch == NONE) return std::nullopt;
  return ThreadId{write.launch, write.block, write.warp * WARP_SIZE + writer % WARP_SIZE};
}

std::string trace_text(const Trace& trace, const Palette& palette) {
  std::string text;
  if (!trace.exercise.empty())
    text = fmt::format("{}  {}  seed {}\n", palette.bold(trace.exercise), spaced_case(trace.case_name), trace.seed);
  if (trace.element) {
    const RecordedArray& array = trace.recording.arrays[trace.element->first];
    text += printable("Following the last thread to write " +
                      element_text(array.name, array.extents, trace.element->second)) +
            ".\n";
  }
  for (std::size_t i = 0; i < std::min(trace.threads.size(), MOST_LAUNCHES_SHOWN); ++i)
    text += WayText(trace, trace.threads[i], palette).whole();
  if (trace.threads.size() > MOST_LAUNCHES_SHOWN)
    text += fmt::format("\nIt runs in {} more launches. --launch N shows one.\n",
                        trace.threads.size() - MOST_LAUNCHES_SHOWN);
  if (trace.recording.extent == inspect::Recording::Extent::CutShort)
    text +=
        fmt::format("\nThe trace stops here, after {} lines. Try a smaller size.\n", figure_text(MOST_RECORDED_STEPS));
  const auto first = std::ranges::find(trace.findings, Severity::Error, &Finding::severity);
  if (first != trace.findings.end()) return text + "\n" + finding_text(*first, trace.sources, palette);
  return trace.threads.empty() ? text + "\nNo kernel of yours ran, so there is nothing to trace.\n" : text;
}

}  // namespace pmpp
