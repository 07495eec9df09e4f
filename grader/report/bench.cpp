#include "report/bench.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "judge/catalog/case_name.h"
#include "report/json.h"

namespace pmpp {
namespace {

constexpr const char* TIMES_ROW = "  {:>12} {:>7} {:>14} {:>8} {:>11} {:>11}\n";

std::string speed_up_text(const ShapeTiming& shape, const std::string& peer) {
  const auto found = shape.peers.find(peer);
  if (found == shape.peers.end()) return "-";
  return fmt::format("{}{:.2f}x", is_tie(shape.own, found->second) ? "tie " : "",
                     found->second.microseconds / shape.own.microseconds);
}

std::string shape_text(const ShapeTiming& shape, const Ceilings& ceilings, const Palette& palette) {
  const double rate = shape.rate(shape.own);
  return palette.dim(spaced_case(shape.name)) + "\n" +
         fmt::format(fmt::runtime(TIMES_ROW), fmt::format("{:.1f} µs", shape.own.microseconds),
                     fmt::format("{:.1f} %", 100 * shape.own.spread),
                     shape.operations > 0 ? figure_text(rate / 1e12) + " TFLOP/s" : figure_text(rate / 1e9) + " GB/s",
                     fmt::format("{:.0f} %", 100 * rate / shape.ceiling(ceilings)), speed_up_text(shape, "library"),
                     speed_up_text(shape, "tuned"));
}

Json timing_json(const Timing& timing) {
  return {{"microseconds", timing.microseconds}, {"spread", timing.spread}, {"samples", timing.samples}};
}

Json shape_json(const ShapeTiming& shape, const Ceilings& ceilings) {
  Json json = {{"case", shape.name}};
  json.update(timing_json(shape.own));
  json["gb_per_s"] = shape.bytes / shape.own.microseconds / 1e3;
  json["tflop_per_s"] = shape.operations > 0 ? Json(shape.operations / shape.own.microseconds / 1e6) : Json();
  json["share_of_ceiling"] = shape.rate(shape.own) / shape.ceiling(ceilings);
  for (const char* peer : {"library", "tuned"}) json[peer] = nullptr;
  for (const auto& [peer, timing] : shape.peers) {
    json[peer] = timing_json(timing);
    json[peer].update({{"speed_up", timing.microseconds / shape.own.microseconds}, {"tie", is_tie(shape.own, timing)}});
  }
  return json;
}

}  // namespace

std::string bench_text(const BenchResult& result, const std::string& bench_command, const Palette& palette) {
  const Result& checked = result.checked;
  if (checked.verdict != Verdict::Pass && result.shapes.empty()) {
    Result replayed = checked;
    replayed.fails_alone = replayed.asks_for_hopper = false;
    return result_text(replayed, bench_command, palette);
  }
  std::string text =
      fmt::format("{}  {}: copies {} GB/s, multiplies {} TFLOP/s\n", palette.bold(checked.exercise), checked.gpu,
                  figure_text(result.ceilings.copy_bytes / 1e9), figure_text(result.ceilings.float_operations / 1e12));
  text += fmt::format(fmt::runtime(TIMES_ROW), "median", "spread", "rate", "ceiling", "vs library", "vs tuned");
  for (const ShapeTiming& shape : result.shapes) text += shape_text(shape, result.ceilings, palette);
  for (const CaseResult& one : checked.cases) {
    if (one.on_gpu && one.status == CaseStatus::NotRun)
      text += spaced_case(one.name) + " and larger: not run, for want of time or memory\n";
  }
  if (result.holds_the_clock)
    text += "Timed in its own process, since it needs a compiled library. Such a time earns no points for speed.\n";
  if (checked.verdict == Verdict::Unsupported) return text + "\n" + result_text(checked, "", palette);
  for (const std::string& note : checked.notes) text += printable(note) + "\n";
  return text;
}

std::string bench_json(const std::vector<BenchResult>& results) {
  Json list = Json::array();
  for (const BenchResult& result : results) {
    Json json = to_json(result.checked);
    json["copy_gb_per_s"] = result.ceilings.copy_bytes / 1e9;
    json["float_tflop_per_s"] = result.ceilings.float_operations / 1e12;
    json["timed_in_own_process"] = result.holds_the_clock;
    json["shapes"] = Json::array();
    for (const ShapeTiming& shape : result.shapes) json["shapes"].push_back(shape_json(shape, result.ceilings));
    list.push_back(json);
  }
  return json_text({{"format", JSON_FORMAT}, {"results", list}});
}

}  // namespace pmpp
