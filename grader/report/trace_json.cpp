#include <cmath>
#include <nlohmann/json.hpp>

#include "inspect/replay/way.h"
#include "report/json.h"
#include "report/trace.h"

namespace pmpp {
namespace {

using namespace inspect;

Json xyz(const Dim3& place) { return {place.x, place.y, place.z}; }

Json thread_json(const inspect::Recording& recording, const ThreadId& thread) {
  const LaunchShape& launch = recording.launches[thread.launch];
  return {{"launch", thread.launch + 1},
          {"block", xyz(launch.grid.place(thread.block))},
          {"thread", xyz(launch.block.place(thread.thread))}};
}

/// JSON has no word for a pointer, NaN or infinity, so those are strings.
Json value_json(const inspect::Recording& recording, Format format, u64 bits) {
  if (format == Format::Pointer || !std::isfinite(number_of(format, bits))) return value_text(recording, format, bits);
  return is_float(format) ? Json(number_of(format, bits)) : Json::parse(number_text(format, bits));
}

Json writer_json(const inspect::Recording& recording, Writer writer) {
  if (writer == 0) return {};
  const std::optional<ThreadId> thread = thread_of(recording, writer);
  Json json = thread ? thread_json(recording, *thread) : Json::object();
  const Location& place = recording.lines[recording.writes[writer / WARP_SIZE].line];
  json.update({{"is_host", !thread}, {"file", place.file}, {"line", place.line}});
  return json;
}

Json access_json(const inspect::Recording& recording, const ThreadAccess& access) {
  const RecordedArray& array = recording.arrays[access.array];
  Json values = Json::array();
  for (const u64 bits : access.values) values.push_back(value_json(recording, array.format, bits));
  return {{"kind", access.kind == Touch::READ    ? "read"
                   : access.kind == Touch::WRITE ? "write"
                                                 : "atomic"},
          {"space", array.space == Space::Shared  ? "shared"
                    : array.space == Space::Const ? "constant"
                                                  : "global"},
          {"array", array.name},
          {"index", access.index},
          {"element", element_text(array.name, array.extents, access.index)},
          {"values", values},
          {"written_by", writer_json(recording, access.writer)}};
}

Json stop_json(const inspect::Recording& recording, const Stop& stop) {
  const Step& step = recording.steps[stop.step];
  Json json = {{"file", recording.lines[step.line].file},
               {"line", recording.lines[step.line].line},
               {"accesses", Json::array()},
               {"variables", Json::object()},
               {"barrier", step.is_barrier != 0},
               {"faults", Json::array()}};
  for (const ThreadAccess& access : stop.accesses) json["accesses"].push_back(access_json(recording, access));
  for (const auto& [variable, bits] : stop.assignments)
    json["variables"][recording.variables[variable].name] =
        value_json(recording, recording.variables[variable].format, bits);
  for (const auto& [number, side] : stop.marks) {
    const Mark& mark = recording.marks[number];
    json["faults"].push_back(
        {{"does", mark.sides[side].does},
         {"races_with", mark.sides.size() == 2 ? thread_json(recording, mark.sides[1 - side].thread) : Json()}});
  }
  return json;
}

}  // namespace

std::string trace_json(const Trace& trace) {
  const inspect::Recording& recording = trace.recording;
  const bool is_program = trace.exercise.empty();
  Json json = {{"format", JSON_FORMAT},
               {"exercise", is_program ? Json() : Json(trace.exercise)},
               {"case", is_program ? Json() : Json(trace.case_name)},
               {"seed", is_program ? Json() : Json(trace.seed)},
               {"is_cut_short", recording.extent == inspect::Recording::Extent::CutShort},
               {"findings", Json::array()},
               {"ways", Json::array()}};
  for (const Finding& finding : trace.findings) json["findings"].push_back(to_json(finding));
  for (const ThreadId& thread : trace.threads) {
    Json way = thread_json(recording, thread);
    way.update({{"kernel", recording.launches[thread.launch].kernel}, {"lines", Json::array()}});
    for (const Stop& stop : way_of(recording, thread)) way["lines"].push_back(stop_json(recording, stop));
    json["ways"].push_back(std::move(way));
  }
  return json_text(json);
}

}  // namespace pmpp
