#include "classroom/handouts/hidden.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/storage.h"
#include "base/text.h"
#include "judge/catalog/private_exercises.h"
#include "judge/compile/recipe.h"

namespace pmpp::classroom {
namespace {

bool is_definition(const fs::path& file) {
  return file.extension() == ".cpp" || file.extension() == ".h" || file.extension() == ".hpp";
}

/// Just past the brace that closes the one at `open`, or npos.
std::size_t end_of_braces(const std::string& source, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < source.size(); ++at) {
    if (source[at] == '{') ++depth;
    if (source[at] == '}' && --depth == 0) return at + 1;
  }
  return std::string::npos;
}

/// "n=7" is no part of "n=77", nor of "n=7,whole".
bool names_case(const std::string& text, const std::string& name) {
  const auto continues = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    const bool goes_on = continues(end) || (end < text.size() && text[end] == ',' && continues(end + 1));
    const bool follows = continues(at - 1) || (at > 1 && text[at - 1] == ',' && continues(at - 2));
    if (!goes_on && !follows) return true;
  }
  return false;
}

Catalog exercises_in(const fs::path& folder) {
  Catalog catalog;
  add_private_exercises(catalog, folder, {});
  return catalog;
}

}  // namespace

std::string without_hidden_cases(const std::string& source) {
  constexpr std::string_view FIELD = ".hidden";
  std::string text = source;
  for (std::size_t at = text.find(FIELD); at != std::string::npos; at = text.find(FIELD, at + 1)) {
    const std::size_t open = text.find_first_not_of(" \t\n=", at + FIELD.size());
    const std::size_t end =
        open != std::string::npos && text[open] == '{' ? end_of_braces(text, open) : std::string::npos;
    if (end != std::string::npos) text.replace(open, end - open, "{}");
  }
  return text;
}

std::size_t remove_hidden_cases(const fs::path& copy) {
  const Catalog whole = exercises_in(copy);
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(copy / "exercises")) {
    if (is_definition(file)) write_file(file, without_hidden_cases(read_source(file).text));
  }
  const Catalog open = exercises_in(copy);
  std::size_t count = 0;
  for (const NamedExercise& exercise : whole.all()) {
    if (!open.find(exercise.name)->cases.hidden.empty())
      throw SetupError(fmt::format(
          "cannot take the hidden cases out of {}.cpp. List them as .hidden = {{\"n=7\", \"n=9\"}}", exercise.name));
    count += exercise.cases.hidden.size();
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(copy)) {
      // Another exercise may have an open case of that name.
      const NamedExercise* owner = whole.find(file.path().stem());
      if (!file.is_regular_file() || (owner != nullptr && owner != &exercise)) continue;
      for (const std::string& name : exercise.cases.hidden) {
        if (names_case(read_file(file), name))
          throw SetupError(fmt::format("{} names the hidden case {}. Take that out",
                                       file.path().lexically_relative(copy).string(), name));
      }
    }
  }
  return count;
}

std::size_t write_handout(const fs::path& course, const fs::path& out) {
  if (!fs::is_directory(course / "exercises"))
    throw SetupError("there is no folder " + (course / "exercises").string());
  if (fs::exists(out) && !(fs::is_directory(out) && fs::is_empty(out)))
    throw SetupError(out.string() + " is not empty. Move it, or use another --out.");
  const TemporaryFolder staged;
  for (const std::string part : {"exercises", "chapters", "starter"}) {
    std::error_code absent;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(course / part, absent)) {
      const std::string path = file.path().lexically_relative(course);
      // An editor's backup could hold what the file itself has lost.
      const bool is_wanted = part == "exercises" ? is_definition(file) : !path.ends_with('~');
      if (file.is_regular_file() && is_wanted && !contains(path, "/."))
        write_durably(staged.path() / path, read_file(file));
    }
  }
  fs::create_directories(staged.path() / "exercises");
  try {
    const std::size_t count = remove_hidden_cases(staged.path());
    fs::create_directories(out);
    fs::copy(staged.path(), out, fs::copy_options::recursive);
    return count;
  } catch (const SetupError& problem) {
    throw SetupError(replace_all(problem.what(), staged.path().string(), course.string()));
  }
}

}  // namespace pmpp::classroom
