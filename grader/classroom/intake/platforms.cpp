#include "classroom/intake/platforms.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"
#include "classroom/intake/notebook.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// What a path says of its owner. `path` is the rest, and is empty for something of the platform's own.
struct Claim {
  Student owner;
  std::string path;
};

std::string first_part(const std::string& path) { return path.substr(0, path.find('/')); }

bool is_canvas_page(const std::string& word) { return word == "text.html" || word == "link.html"; }

/// Whether this number is the end of a name, as in `team_1_<user id>_<attachment id>_`. Ids are longer, and there are
/// more attachments than users.
bool ends_a_name(const std::vector<std::string>& words, std::size_t at) {
  return at + 3 < words.size() && is_digits(words[at + 1]) && is_digits(words[at + 2]) && words[at].size() <= 2 &&
         words[at].size() < words[at + 1].size() && words[at + 1].size() <= words[at + 2].size();
}

/// `<name>[_LATE]_<user id>` or `[LATE_]anon_<anonymous id>`, and then `_<attachment id>_<file>` or `_text.html`. In a
/// group assignment the name is the group's, and the id is one member's.
std::optional<Claim> canvas_claim(const std::string& path) {
  const std::vector<std::string> words = split(first_part(path), '_');
  if (!contains(first_part(path), ".")) return std::nullopt;
  Student owner;
  std::size_t used = 0;
  for (std::size_t i = 0; i + 1 < words.size(); used += words[i++].size() + 1) {
    const bool is_attachment = is_digits(words[i + 1]) && i + 2 < words.size();
    const bool is_anonymous = owner.name == "anon" && words[i - 1] == "anon";
    const bool is_id = is_anonymous || (i > 0 && is_digits(words[i]) && !ends_a_name(words, i));
    if (is_id && (is_attachment || is_canvas_page(words[i + 1]))) {
      owner.id = words[i];
      if (is_anonymous) {
        owner.id = owner.name = "anon_" + words[i];
        owner.owner = Owner::Anonymous;
      }
      if (is_attachment) owner.attachments = {first_part(path).substr(used + words[i].size() + 1)};
      return Claim{owner, path.substr(used + words[i].size() + 1 + (is_attachment ? words[i + 1].size() + 1 : 0))};
    }
    if (words[i] == "LATE") {
      owner.flagged_late = true;
    } else {
      owner.name += (owner.name.empty() ? "" : "_") + words[i];
    }
  }
  return std::nullopt;
}

/// `<name>_<participant id>_assignsubmission_<plugin>`, and then `/`, `_/` or `_` and the file. A group has its own
/// name and id there, and the group of those who have none has no id.
std::optional<Claim> moodle_claim(const std::string& path) {
  constexpr std::string_view MARK = "_assignsubmission_";
  const std::size_t mark = first_part(path).find(MARK);
  if (mark == std::string::npos || mark == 0) return std::nullopt;
  std::size_t file = std::min(path.find_first_of("_/", mark + MARK.size()), path.size() - 1) + 1;
  if (path.compare(file, 1, "/") == 0) ++file;
  const std::size_t id = path.rfind('_', mark - 1);
  if (id == std::string::npos)
    return Claim{{.id = path.substr(0, mark), .name = path.substr(0, mark), .owner = Owner::Group}, path.substr(file)};
  if (!is_digits(path.substr(id + 1, mark - id - 1))) return std::nullopt;
  return Claim{{path.substr(id + 1, mark - id - 1), path.substr(0, id)}, path.substr(file)};
}

/// `<title>_<username>_attempt_<time>`, and then `_<file>` or `.txt`. The id still has the title in front.
std::optional<Claim> blackboard_claim(const std::string& path) {
  constexpr std::string_view MARK = "_attempt_";
  constexpr std::size_t TIME_LENGTH = 19;
  const std::string part = first_part(path);
  for (std::size_t mark = part.find(MARK); mark != std::string::npos; mark = part.find(MARK, mark + 1)) {
    const std::size_t end = mark + MARK.size() + TIME_LENGTH;
    const std::optional<Time> time = time_in(part.substr(mark + MARK.size(), TIME_LENGTH));
    if (time && end < part.size())
      return Claim{{.id = part.substr(0, mark), .handed_in = time}, path[end] == '_' ? path.substr(end + 1) : ""};
  }
  return std::nullopt;
}

/// A folder or an archive for each student.
std::optional<Claim> plain_claim(const std::string& path) {
  std::string name = first_part(path);
  if (name == path && !is_archive_name(name) && !is_notebook_name(name)) return std::nullopt;
  const std::string rest = name == path ? path : path.substr(name.size() + 1);
  while (is_archive_name(name) || is_notebook_name(name)) name.erase(name.rfind('.'));
  return Claim{{name, name}, rest};
}

struct Reader {
  Platform platform;
  std::string_view name;
  std::optional<Claim> (*read)(const std::string& path);
};

/// Where several can read a name, or have as many votes, the earliest wins.
constexpr Reader READERS[] = {{Platform::Blackboard, "Blackboard", blackboard_claim},
                              {Platform::Moodle, "Moodle", moodle_claim},
                              {Platform::Canvas, "Canvas", canvas_claim},
                              {Platform::Plain, "plain", plain_claim}};

const Reader& reader_of(Platform platform) { return *std::ranges::find(READERS, platform, &Reader::platform); }

std::optional<Platform> platform_that_reads(const std::string& name) {
  for (const Reader& reader : READERS) {
    if (reader.read(name)) return reader.platform;
  }
  return std::nullopt;
}

std::set<std::string> top_names(const std::vector<Entry>& entries) {
  std::set<std::string> names;
  for (const Entry& entry : entries) names.insert(first_part(entry.path) + (contains(entry.path, "/") ? "/" : ""));
  return names;
}

/// The platform that accounts for most of the names at the top, unless they are mostly plain folders.
Platform platform_of(const std::vector<Entry>& entries) {
  std::map<std::optional<Platform>, int> votes;
  for (const std::string& name : top_names(entries)) ++votes[platform_that_reads(name)];
  return std::ranges::max(READERS, {}, [&](const Reader& reader) { return votes[reader.platform]; }).platform;
}

/// Takes off a folder that lies around the whole class, as unpacking and packing again leaves one.
void unwrap(std::vector<Entry>& entries, bool from_archive) {
  const std::set<std::string> around = top_names(entries);
  if (around.size() != 1 || platform_of(entries) != Platform::Plain) return;
  std::vector<Entry> inside;
  for (Entry entry : entries) {
    if (!entry.path.erase(0, around.begin()->size()).empty()) inside.push_back(std::move(entry));
  }
  const std::set<std::string> names = top_names(inside);
  const auto is_work = [&](const std::string& name) {
    return name == "starter/" || folded(name).ends_with(".cu") ||
           (names.size() == 1 && is_notebook_name(first_part(name)));
  };
  const bool is_one_student = std::ranges::any_of(names, is_work) || !from_archive;
  const bool has_owners =
      std::ranges::any_of(names, [](const std::string& name) { return platform_that_reads(name).has_value(); });
  if (has_owners && (platform_of(inside) != Platform::Plain || !is_one_student)) entries = std::move(inside);
}

/// Both the title and a username may hold `_`. An attempt's side file says "Name: Student 017 (s017)"; with none, the
/// title is what all the names share.
void take_off_titles(std::vector<Student>& students, const std::map<std::string, Entry>& side_files) {
  std::string title = students.front().id;
  for (const Student& student : students) title.erase(std::ranges::mismatch(title, student.id).in1, title.end());
  title.erase(title.rfind('_') + 1);
  for (Student& student : students) {
    const auto side = side_files.find(student.id);
    const std::string line = side != side_files.end() ? first_part(replace_all(side->second.text(), "\n", "/")) : "";
    const std::size_t open = std::min(line.rfind(" ("), line.size());
    const std::string username = between(line.substr(open), "(", ")");
    if (username.empty() || !student.id.ends_with("_" + username)) continue;
    student.name = trim(line.substr(line.find(':') + 1, open - line.find(':') - 1));
    title = student.id.substr(0, student.id.size() - username.size());
  }
  for (Student& student : students) {
    if (student.id.starts_with(title)) student.id.erase(0, title.size());
    if (student.name.empty()) student.name = student.id;
  }
}

}  // namespace

std::string_view name_of(Platform platform) { return reader_of(platform).name; }

bool seem_to_be_groups(const std::vector<Student>& students) {
  static const std::set<std::string> WORDS = {"equipe", "equipo", "groep",  "group",  "groupe", "grupa",
                                              "grupo",  "grupp",  "gruppe", "gruppo", "pair",   "team"};
  const auto is_group_word = [](const std::string& word) {
    return WORDS.contains(word.substr(0, word.find_first_of("0123456789")));
  };
  const std::size_t called_so = std::ranges::count_if(students, [&](const Student& one) {
    // Older versions put the group before each member's own name and id, as in "Group A-Student 017".
    return !contains(one.name, "-") && std::ranges::any_of(words_of(one.name), is_group_word);
  });
  return 2 * called_so >= students.size() || std::ranges::count(students, Owner::Group, &Student::owner) > 0;
}

Roster make_roster(std::vector<Entry> entries, bool from_archive) {
  unwrap(entries, from_archive);
  Roster roster{platform_of(entries)};
  std::map<std::string, Student> students;
  std::map<std::string, Entry> side_files;
  for (Entry& entry : entries) {
    const std::optional<Claim> claim = reader_of(roster.platform).read(entry.path);
    if (!claim) {
      if (!entry.path.ends_with('/')) roster.strays.push_back(entry.path);
      continue;
    }
    Student& student = students.emplace(claim->owner.id, claim->owner).first->second;
    entry.path = claim->path;
    if (claim->owner.handed_in < student.handed_in) {
      student.earlier_attempts.push_back(std::move(entry));
      continue;
    }
    if (claim->owner.handed_in > student.handed_in) {
      std::ranges::move(std::exchange(student.files, {}), std::back_inserter(student.earlier_attempts));
      student.handed_in = claim->owner.handed_in;
    }
    student.flagged_late |= claim->owner.flagged_late;
    student.attachments.insert(claim->owner.attachments.begin(), claim->owner.attachments.end());
    if (entry.path.empty() && !entry.contents.empty()) side_files[student.id] = entry;
    if (!entry.path.empty() && !entry.path.ends_with('/')) student.files.push_back(std::move(entry));
  }
  for (auto& [id, student] : students) roster.students.emplace_back(std::move(student)).platform = roster.platform;
  if (roster.students.empty()) roster.platform = Platform::Plain;
  if (roster.platform == Platform::Blackboard) take_off_titles(roster.students, side_files);
  return roster;
}

}  // namespace pmpp::classroom
