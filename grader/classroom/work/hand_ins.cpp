#include "classroom/work/hand_ins.h"

#include <fmt/format.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/storage.h"
#include "classroom/words.h"
#include "classroom/work/entries.h"

namespace pmpp::classroom {
namespace {

Json work_json(const Student& student) {
  Json files = Json::array();
  for (const Entry& file : student.files)
    files.push_back(
        {{"path", file.path}, {"text", file.contents.empty() ? Json() : Json(file.text())}, {"problem", file.problem}});
  return {{"late", student.flagged_late},
          {"handed_in", student.handed_in ? Json(student.handed_in->time_since_epoch().count()) : Json()},
          {"days_late", student.days_late ? Json(*student.days_late) : Json()},
          {"files", files}};
}

Json hand_in_json(const HandIn& hand_in) {
  const Student& student = hand_in.student;
  Json json = {{"format", JOURNAL_FORMAT},
               {"id", student.id},
               {"name", student.name},
               {"platform", student.platform},
               {"owner", student.owner},
               {"source", hand_in.source},
               {"digest", hand_in.digest},
               {"superseded", hand_in.superseded},
               {"once_answered", student.once_answered},
               {"attachments", student.attachments}};
  json.update(work_json(student));
  return json;
}

HandIn hand_in_from(const Json& json, const fs::path& store) {
  Student student{.id = json.at("id"),
                  .name = json.at("name"),
                  .flagged_late = json.at("late"),
                  .platform = json.at("platform"),
                  .owner = json.at("owner"),
                  .once_answered = json.at("once_answered")};
  student.attachments = json.value("attachments", std::set<std::string>());
  if (!json.at("handed_in").is_null())
    student.handed_in = Time(std::chrono::seconds(json["handed_in"].get<std::int64_t>()));
  if (!json.at("days_late").is_null()) student.days_late = json["days_late"].get<int>();
  for (const Json& file : json.at("files")) {
    student.files.push_back(file.at("text").is_null() ? Entry{.path = file.at("path"), .problem = file.at("problem")}
                                                      : unpacked_entry(file.at("path"), file["text"], store));
  }
  return {student, json.at("source"), json.at("digest"), json.at("superseded")};
}

std::set<fs::path> stored_files(const fs::path& state) {
  std::set<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(state / "students", absent)) {
    if (entry.path().extension() == ".json") files.insert(entry);
  }
  return files;
}

}  // namespace

HandIn hand_in_of(Student student, const fs::path& download) {
  std::string digest = digest_of(json_text(work_json(student)));
  return {std::move(student), composed(fs::canonical(download).string()), std::move(digest)};
}

std::vector<HandIn> load_hand_ins(const fs::path& state, const fs::path& store) {
  std::vector<HandIn> hand_ins;
  for (const fs::path& file : stored_files(state)) {
    const Json json = load_entry(file);
    if (json.is_null())
      throw SetupError(file.string() + " is damaged. Delete it, and grade a download that holds that student.");
    hand_ins.push_back(hand_in_from(json, store));
  }
  return hand_ins;
}

void store_hand_ins(const fs::path& state, const std::vector<HandIn>& hand_ins) {
  std::set<fs::path> others = stored_files(state);
  for (const HandIn& hand_in : hand_ins) {
    const fs::path file = state / "students" / (file_name_for(hand_in.student.id) + ".json");
    const Json json = hand_in_json(hand_in);
    if (others.erase(file) == 0 || load_entry(file) != json) store_entry(file, json);
  }
  for (const fs::path& file : others) fs::remove(file);
}

Entry unpacked_entry(const std::string& path, const std::string& text, const fs::path& store) {
  static std::atomic<std::size_t> count = 0;
  const fs::path contents = store / fmt::format("kept-{}", ++count);
  write_file(contents, text);
  return {path, contents};
}

}  // namespace pmpp::classroom
