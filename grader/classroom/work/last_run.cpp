#include "classroom/work/last_run.h"

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "classroom/work/entries.h"

namespace pmpp::classroom {

std::optional<LastRun> load_last_run(const fs::path& state) {
  const fs::path file = state / "class.json";
  if (!fs::exists(file)) return std::nullopt;
  const Json json = load_entry(file);
  if (json.is_null()) throw SetupError(file.string() + " is damaged. Delete it, and give every option again.");
  LastRun run{json.at("rubric").get<std::string>(),
              json.at("gradebook").get<std::string>(),
              json.at("heading"),
              json.at("exercises"),
              json.at("written"),
              json.at("gradebook_digest"),
              json.at("pages"),
              json.value("groups", ""),
              json.value("past", std::vector<std::string>())};
  if (const Json time = json.value("downloaded", Json()); !time.is_null())
    run.downloaded = std::chrono::system_clock::from_time_t(time.get<std::time_t>());
  run.strays = json.value("strays", std::vector<std::string>());
  return run;
}

void store_last_run(const fs::path& state, const LastRun& run) {
  store_entry(state / "class.json",
              {{"rubric", run.rubric.string()},
               {"gradebook", run.gradebook.string()},
               {"heading", run.heading},
               {"exercises", run.exercises},
               {"written", run.written},
               {"gradebook_digest", run.gradebook_digest},
               {"pages", run.pages},
               {"groups", run.groups.string()},
               {"past", run.past},
               {"downloaded", run.downloaded ? Json(std::chrono::system_clock::to_time_t(*run.downloaded)) : Json()},
               {"strays", run.strays}});
}

}  // namespace pmpp::classroom
