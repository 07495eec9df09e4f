#include "classroom/work/task.h"

#include <nlohmann/json.hpp>
#include "base/text.h"

namespace pmpp::classroom {
namespace {

/// That release's tasks do not say whether their exercise is private. Any but these was.
bool was_in_the_first_release(const std::string& exercise) {
  return contains(
      " vectoradd grayscale blur transpose matmul_f32 conv2d stencil histogram vectorsum row_sum long_sum row_max "
      "argmax"
      " prefixsum merge sort logsumexp log_softmax softmax softmax_f16 l2_norm welford groupnorm kl_div jsd ragged_pad"
      " union_index subrange_equal matmul ",
      " " + exercise + " ");
}

}  // namespace

Json json_of(const Task& task) {
  const auto& [grader, exercise, toolkit, host_compiler, yardstick, gpu, is_private] = task.tooling;
  return {{"exercise", task.exercise},
          {"file", task.file},
          {"texts", task.texts},
          {"timed_case", task.timed_case},
          {"predicted_for", task.predicted_for},
          {"is_weighed", task.is_weighed},
          {"tooling",
           {{"grader", grader},
            {"exercise", exercise},
            {"toolkit", toolkit},
            {"host_compiler", host_compiler},
            {"yardstick", yardstick},
            {"gpu", gpu},
            {"is_private", is_private}}}};
}

Task task_from(const Json& json) {
  const Json tooling = json.value("tooling", Json::object());
  const auto part = [&](const char* name) { return tooling.value(name, ""); };
  return {json.at("exercise"),
          json.at("file"),
          json.at("texts"),
          json.value("timed_case", ""),
          {part("grader"), part("exercise"), part("toolkit"), part("host_compiler"), part("yardstick"), part("gpu"),
           tooling.value("is_private", !was_in_the_first_release(json.at("exercise")))},
          json.value("predicted_for", ""),
          json.value("is_weighed", false)};
}

Json json_of(const Record& record) {
  Json goals = Json::object();
  for (const auto& [goal, met] : record.goals) goals[goal] = met ? Json(*met) : Json();
  Json speed;
  if (record.speed) {
    speed = {{"case", record.speed->shape},
             {"microseconds", record.speed->microseconds},
             {"tuned_microseconds", record.speed->tuned_microseconds}};
  }
  Json faults = Json::array();
  for (const auto& [message, line] : record.closeness.faults) faults.push_back({{"message", message}, {"line", line}});
  return {{"verdict", name_of(record.verdict)},
          {"kind", record.kind},
          {"message", record.message},
          {"goals", goals},
          {"share_of_cases", record.share_of_cases},
          {"uses_library", record.uses_library},
          {"fingerprint", record.fingerprint},
          {"isolation", record.isolation},
          {"on_gpu_alone", record.on_gpu_alone},
          {"speed", speed},
          {"predicted_microseconds", record.predicted_microseconds ? Json(*record.predicted_microseconds) : Json()},
          {"right", record.closeness.right},
          {"faults", faults},
          {"hidden_failure", record.hidden_failure}};
}

Record record_from(const Json& json) {
  const std::string verdict = json.at("verdict");
  Record record{.verdict = verdict == name_of(Verdict::Pass)   ? Verdict::Pass
                           : verdict == name_of(Verdict::Fail) ? Verdict::Fail
                                                               : Verdict::Unsupported,
                .kind = json.at("kind"),
                .message = json.at("message"),
                .share_of_cases = json.at("share_of_cases"),
                .uses_library = json.at("uses_library"),
                .fingerprint = json.at("fingerprint"),
                .isolation = json.at("isolation"),
                .on_gpu_alone = json.at("on_gpu_alone")};
  for (const auto& [goal, met] : json.at("goals").items())
    record.goals[goal] = met.is_null() ? std::nullopt : std::optional(met.get<bool>());
  if (const Json& speed = json.at("speed"); !speed.is_null())
    record.speed = {speed.at("case"), speed.at("microseconds"), speed.at("tuned_microseconds")};
  if (const Json time = json.value("predicted_microseconds", Json()); !time.is_null())
    record.predicted_microseconds = time.get<double>();
  record.closeness.right = json.value("right", 0.0);
  for (const Json& fault : json.value("faults", Json::array()))
    record.closeness.faults.push_back({fault.at("message"), fault.at("line")});
  record.hidden_failure = json.value("hidden_failure", "");
  return record;
}

}  // namespace pmpp::classroom
