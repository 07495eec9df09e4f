// The script that reads this is web/page/replay/recording.js.
#include <nlohmann/json.hpp>

#include "report/json.h"
#include "report/trace.h"

namespace pmpp {
namespace {

using namespace inspect;

Json or_null(u32 number) { return number != NONE ? Json(number) : Json(); }
Json dimensions(const Dim3& extent) { return {extent.x, extent.y, extent.z}; }
Json thread_id(const ThreadId& id) { return {{"launch", id.launch}, {"block", id.block}, {"thread", id.thread}}; }

template <class Items, class Convert>
Json each(const Items& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json array_json(const RecordedArray& array) {
  return {{"name", array.name},
          {"space", array.space == Space::Shared  ? "shared"
                    : array.space == Space::Const ? "constant"
                                                  : "global"},
          {"format", name_of(array.format)},
          {"extents", array.extents},
          {"count", array.count},
          {"launch", or_null(array.launch)},
          {"block", or_null(array.block)}};
}

Json variable_json(const Variable& variable) {
  return {{"name", variable.name},
          {"format", name_of(variable.format)},
          {"line", variable.line},
          {"begin", variable.begin},
          {"end", variable.end}};
}

Json mark_json(const Mark& mark) {
  const auto side_json = [](const Mark::Side& side) {
    return Json{{"thread", thread_id(side.thread)}, {"step", or_null(side.step)}, {"does", side.does}};
  };
  return {{"isRace", mark.is_race},
          {"sides", each(mark.sides, side_json)},
          {"array", or_null(mark.array)},
          {"index", mark.index}};
}

Json header_of(const Trace& trace) {
  const inspect::Recording& recording = trace.recording;
  constexpr const char* EXTENTS[] = {"whole", "some blocks", "cut short"};
  const auto launch_json = [](const LaunchShape& one) {
    return Json{{"kernel", one.kernel}, {"grid", dimensions(one.grid)}, {"block", dimensions(one.block)}};
  };
  // A header that no step is in may be long, and is nobody else's business.
  Json sources = Json::object();
  for (const Location& place : recording.lines) {
    if (trace.sources.contains(place.file) && !sources.contains(place.file))
      sources[place.file] = trace.sources.at(place.file);
  }
  return {
      {"case", trace.case_name},
      {"extent", EXTENTS[static_cast<int>(recording.extent)]},
      {"sources", sources},
      {"lines",
       each(recording.lines, [](const Location& one) { return Json{{"file", one.file}, {"line", one.line}}; })},
      {"launches", each(recording.launches, launch_json)},
      {"scopes", recording.scopes},
      {"arrays", each(recording.arrays, array_json)},
      {"variables", each(recording.variables, variable_json)},
      {"marks", each(recording.marks, mark_json)},
      {"focus", trace.threads.empty() ? Json() : thread_id(trace.threads[0])},
      {"element", trace.element ? Json{{"array", trace.element->first}, {"index", trace.element->second}} : Json()}};
}

/// Its length in words, and then its rows.
template <class Row>
void append(std::string& bytes, const std::vector<Row>& table) {
  static_assert(sizeof(Row) % sizeof(u32) == 0 && std::has_unique_object_representations_v<Row>);
  const auto words = static_cast<u32>(table.size() * sizeof(Row) / sizeof(u32));
  bytes.append(reinterpret_cast<const char*>(&words), sizeof words);
  bytes.append(reinterpret_cast<const char*>(table.data()), table.size() * sizeof(Row));
}

}  // namespace

std::string replay_bytes(const Trace& trace) {
  std::string header = header_of(trace).dump(-1, ' ', false, Json::error_handler_t::replace);
  header.resize(round_up(header.size(), sizeof(u32)), ' ');
  const auto length = static_cast<u32>(header.size());
  std::string bytes = std::string(reinterpret_cast<const char*>(&length), sizeof length) + header;
  const inspect::Recording& recording = trace.recording;
  append(bytes, recording.steps);
  append(bytes, recording.touches);
  append(bytes, recording.changes);
  append(bytes, recording.snapshots);
  append(bytes, recording.writes);
  append(bytes, recording.words);
  return bytes;
}

}  // namespace pmpp
