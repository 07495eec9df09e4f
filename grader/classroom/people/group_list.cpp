#include "classroom/people/group_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "classroom/gradebook/layout.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// The letters of the headings that name one student, the surest first.
constexpr const char* MEMBER_HEADINGS[] = {"canvasuserid", "email", "emailaddress", "loginid",    "login",
                                           "username",     "id",    "userid",       "studentid",  "student",
                                           "member",       "name",  "fullname",     "studentname"};

/// Such as "Member 2".
bool is_one_of_several(const std::string& heading) {
  const std::string letters = letters_of(heading);
  const std::size_t digits = letters.find_first_of("0123456789");
  return letters == "members" || (digits != std::string::npos &&
                                  (letters.substr(0, digits) == "member" || letters.substr(0, digits) == "student"));
}

bool is_header_of_groups(const Row& header) {
  const auto names_a_student = [](const std::string& heading) {
    return is_one_of_several(heading) || std::ranges::count(MEMBER_HEADINGS, letters_of(heading)) > 0;
  };
  return std::ranges::any_of(header, is_group_heading) && std::ranges::any_of(header, names_a_student);
}

}  // namespace

std::vector<ListedMember> read_group_list(const fs::path& file) {
  const HeadedSheet table = read_headed_sheet(
      file, is_header_of_groups, "a list of groups needs a header such as Student,Group or Group,Member 1,Member 2");
  const Row& header = table.sheet.rows()[table.header];
  const std::size_t group_column = std::ranges::find_if(header, is_group_heading) - header.begin();
  const std::size_t first_of_several = std::ranges::find_if(header, is_one_of_several) - header.begin();
  std::vector<ListedMember> members;
  for (std::size_t row = table.header + 1; row < table.sheet.rows().size(); ++row) {
    const auto cell = [&](std::string_view letters) {
      const auto found =
          std::ranges::find(header, letters, [](const std::string& heading) { return letters_of(heading); });
      return found != header.end() ? unguarded(table.sheet.cell(row, found - header.begin())) : "";
    };
    ListedMember member{composed(unguarded(table.sheet.cell(row, group_column))),
                        fmt::format("{}, row {}", file.string(), row + 1)};
    if (member.group.empty()) continue;
    member.folded_group = folded(member.group);
    member.group_letters = letters_of(member.group);
    if (first_of_several < header.size()) {
      for (std::size_t column = first_of_several; column < table.sheet.rows()[row].size(); ++column) {
        const std::string heading = table.sheet.cell(table.header, column);
        const std::string key = table.sheet.cell(row, column);
        if (!key.empty() && (heading.empty() || is_one_of_several(heading))) members.emplace_back(member).keys = {key};
      }
      continue;
    }
    for (const char* heading : MEMBER_HEADINGS) {
      if (!cell(heading).empty()) member.keys.push_back(cell(heading));
    }
    member.canvas_id = cell("canvasuserid");
    member.name = cell("name");
    member.section = cell("sections") + cell("section");
    if (!member.keys.empty()) members.push_back(std::move(member));
  }
  if (members.empty()) throw SetupError(file.string() + " puts nobody in a group");
  return members;
}

}  // namespace pmpp::classroom
