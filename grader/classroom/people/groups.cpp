#include "classroom/people/groups.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/storage.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// The ids of its members, by a group's name.
using Memberships = std::map<std::string, std::set<std::string>>;

/// The one with this name, or else the only one with its letters, which are all that a file's name may keep.
const ListedMember* listed_as(const std::string& name, const std::vector<ListedMember>& list) {
  const std::string exact = folded(name);
  const std::string letters = letters_of(name);
  const ListedMember* alike = nullptr;
  bool is_unclear = false;
  for (const ListedMember& member : list) {
    if (member.folded_group == exact) return &member;
    if (letters.empty() || member.group_letters != letters) continue;
    is_unclear |= alike != nullptr && alike->folded_group != member.folded_group;
    alike = &member;
  }
  return is_unclear ? nullptr : alike;
}

Student& student_with_id(Assignment& assignment, const std::string& id) {
  return *std::ranges::find(assignment.roster.students, id, &Student::id);
}

/// With no export, the list is all that tells of those who handed in nothing under their own name.
std::string enrol_member(const ListedMember& member, const Directory& directory, Assignment& assignment) {
  const bool is_by_number = assignment.roster.platform == Platform::Canvas && !member.canvas_id.empty() &&
                            (!assignment.gradebook || assignment.gradebook->is_from(Platform::Canvas));
  const std::vector<std::string> keys = is_by_number ? std::vector{member.canvas_id} : member.keys;
  std::string id;
  for (const std::string& key : keys) {
    if (id.empty()) id = directory.id_of(key, member.place);
  }
  if (assignment.gradebook && id.empty()) return "";
  if (id.empty()) {
    if (assignment.roster.platform == Platform::Canvas && !is_digits(keys[0]))
      throw SetupError(fmt::format("{}: without Canvas's export, {} is not known. Give that with --gradebook",
                                   member.place, keys[0]));
    id = keys[0];
    if (std::ranges::count(assignment.roster.students, id, &Student::id) == 0)
      assignment.roster.students.push_back({id, id});
  }
  Student& student = student_with_id(assignment, id);
  if (!assignment.gradebook && !member.name.empty()) student.name = member.name;
  if (student.section.empty()) student.section = member.section;
  return id;
}

Memberships listed_memberships(Assignment& assignment) {
  if (!assignment.group_list.empty() && assignment.roster.platform == Platform::Moodle && !assignment.gradebook)
    throw SetupError("only Moodle's grading worksheet has the numbers of a group's members. Give it with --gradebook");
  const Directory directory = assignment.directory();
  Memberships groups;
  std::map<std::string, std::string> group_of;
  std::vector<std::string> unknown;
  for (const ListedMember& member : assignment.group_list) {
    const std::string id = enrol_member(member, directory, assignment);
    if (id.empty()) {
      unknown.push_back(member.keys.back() + " of " + member.group);
      continue;
    }
    const std::string group = listed_as(member.group, assignment.group_list)->group;
    if (const auto [known, is_new] = group_of.emplace(id, group); known->second != group)
      throw SetupError(
          fmt::format("{}: {} is in both {} and {}", member.place, member.keys.back(), known->second, group));
    groups[group].insert(id);
  }
  assignment.has_unknown_members = !unknown.empty();
  if (!unknown.empty())
    assignment.remarks.push_back(fmt::format("In the list of groups, and not in the gradebook: {}.", some_of(unknown)));
  return groups;
}

/// The group that this work is named after, or "". The export's groups are added as they are met.
std::string group_named_by(const Student& work, const Assignment& assignment, Memberships& groups) {
  if (const ListedMember* member = listed_as(work.name, assignment.group_list))
    return groups.contains(member->group) ? member->group : "";
  const std::set<std::size_t> rows =
      assignment.gradebook ? assignment.gradebook->rows_of_group(work.name) : std::set<std::size_t>();
  for (const auto& [id, row] : assignment.enrolment.rows) {
    if (rows.contains(row)) groups[work.name].insert(id);
  }
  return groups.contains(work.name) ? work.name : "";
}

std::uint64_t last_attachment(const Student& student) {
  std::uint64_t last = 0;
  for (const std::string& attachment : student.attachments)
    last = std::max<std::uint64_t>(last, std::strtoull(attachment.c_str(), nullptr, 10));
  return last;
}

/// Canvas names a group's work after the group, with the id of any one member, and the next download may choose
/// another. Says whether this is such work.
bool keep_newest_of_canvas(const std::string& group, std::vector<Student>& sources, Assignment& assignment) {
  std::set<std::string> named;
  std::uint64_t newest = 0;
  for (const Student& source : sources) {
    if (source.platform != Platform::Canvas) continue;
    const std::string& name = std::ranges::find(assignment.hand_ins, source.id, [](const HandIn& one) {
                                return one.student.id;
                              })->student.name;
    const ListedMember* member = listed_as(name, assignment.group_list);
    if (member != nullptr && member->group != group) {
      throw SetupError(
          fmt::format("Canvas has {} in {}, but the list of groups has them in {}. Export the groups again",
                      source.name, member->group, group));
    }
    if (assignment.enrolment.canvas_groups.erase(source.id) == 0 && member == nullptr) continue;
    named.insert(source.id);
    newest = std::max(newest, last_attachment(source));
  }
  std::erase_if(sources, [&](const Student& one) { return named.contains(one.id) && last_attachment(one) < newest; });
  return !named.empty();
}

/// All that the members handed in. A copy of what another had handed in already adds nothing, and so is never late.
Student pooled(std::vector<Student> sources) {
  const auto lateness = [](const Student& one) { return std::tuple(one.flagged_late, one.days_late, one.handed_in); };
  std::ranges::stable_sort(sources, {}, lateness);
  std::set<std::string> seen;
  const auto adds_nothing = [&](const Student& source) {
    const std::size_t before = seen.size();
    for (const Entry& file : source.files)
      seen.insert(file.contents.empty() ? file.name() : digest_of(trim(file.text())));
    seen.insert(source.answered.begin(), source.answered.end());
    return seen.size() == before;
  };
  std::vector<Student> adding;
  for (const Student& source : sources) {
    if (!adds_nothing(source)) adding.push_back(source);
  }
  if (adding.size() <= 1) return adding.empty() ? sources.front() : adding.front();
  Student work = adding.back();
  work.files.clear();
  for (const Student& source : adding) {
    for (const Entry& file : source.files) work.files.emplace_back(file).path.insert(0, source.id + "/");
    work.answered.insert(source.answered.begin(), source.answered.end());
    work.once_answered.insert(source.once_answered.begin(), source.once_answered.end());
  }
  return work;
}

/// Moodle shows the group's time in each member's row.
Time time_of_group(const std::set<std::string>& members, const Assignment& assignment) {
  const ExportedGradebook& gradebook = *assignment.gradebook;
  std::optional<Time> latest;
  for (const std::string& id : members) {
    const std::optional<std::size_t> column = gradebook.layout().time_column;
    if (column) latest = std::max(latest, time_in(gradebook.sheet().cell(assignment.enrolment.rows.at(id), *column)));
  }
  return latest ? *latest : time_of(assignment.enrolment.rows.at(*members.begin()), gradebook);
}

void give_work(Student& member, const Student& work) {
  member.files = work.files;
  member.flagged_late = work.flagged_late;
  member.handed_in = work.handed_in;
  member.days_late = work.days_late;
  member.platform = work.platform;
  member.answered = work.answered;
  member.once_answered = work.once_answered;
  member.benefit_of_doubt.clear();
}

}  // namespace

bool is_listed_group(const Student& student, const Assignment& assignment) {
  if (student.platform == Platform::Canvas || listed_as(student.name, assignment.group_list) == nullptr) return false;
  if (student.platform == Platform::Moodle) return true;
  const auto is_this_one = [&](const ListedMember& member) {
    return std::ranges::count(member.keys, folded(student.id), folded) > 0;
  };
  return std::ranges::none_of(assignment.group_list, is_this_one) &&
         !(assignment.gradebook && assignment.gradebook->rows_known_as(student.id).size() == 1);
}

void share_group_work(Assignment& assignment) {
  Memberships groups = listed_memberships(assignment);
  std::vector<Student>& students = assignment.roster.students;
  std::map<std::string, std::vector<Student>> named_work;
  for (const Student& work : students) {
    const std::string group = work.owner == Owner::Group ? group_named_by(work, assignment, groups) : "";
    if (group.empty()) continue;
    Student& source = named_work[group].emplace_back(work);
    if (work.platform == Platform::Moodle && assignment.rubric.late)
      source.handed_in = time_of_group(groups[group], assignment);
    assignment.group_names[folded(work.id)] = group;
  }
  std::erase_if(students, [&](const Student& one) {
    return one.owner == Owner::Group && assignment.group_names.contains(folded(one.id));
  });

  for (const auto& [group, members] : groups) {
    assignment.group_names[folded(group)] = group;
    std::vector<Student> sources = named_work[group];
    for (const std::string& id : members) {
      const Student& member = student_with_id(assignment, id);
      if (!member.group.empty())
        throw SetupError(fmt::format("{} is in both {} and {}", member.name, member.group, group));
      if (!member.files.empty() || member.platform != Platform::Plain) sources.push_back(member);
    }
    const bool shares_comments = keep_newest_of_canvas(group, sources, assignment);
    const std::optional<Student> work = sources.empty() ? std::nullopt : std::optional(pooled(sources));
    for (const std::string& id : members) {
      Student& member = student_with_id(assignment, id);
      member.group = group;
      member.shares_comments = shares_comments;
      if (std::ranges::count(sources, id, &Student::id) == 0) member.attachments.clear();
      if (work) give_work(member, *work);
    }
  }
}

}  // namespace pmpp::classroom
