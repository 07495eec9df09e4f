#include "classroom/intake/choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.h"
#include "base/installation.h"
#include "base/storage.h"
#include "base/text.h"
#include "classroom/words.h"
#include "course/workspace.h"

namespace pmpp::classroom {
namespace {

constexpr std::size_t MAX_HEADERS = 100;
constexpr std::size_t UUID_LENGTH = 36;

/// How surely a file is meant for an exercise.
enum class Fit : std::uint8_t { None, ByContents, PartOfName, InNotebook, WholeName };

bool fits_better(Fit one, Fit other) {
  constexpr Fit BEST_FIRST[] = {Fit::WholeName, Fit::InNotebook, Fit::PartOfName, Fit::ByContents, Fit::None};
  return std::ranges::find(BEST_FIRST, one) < std::ranges::find(BEST_FIRST, other);
}

struct Match {
  const NamedExercise* exercise = nullptr;
  Fit fit = Fit::None;
};

/// Without what browsers, desktops and Canvas add to a repeated name: " (1)", " - Copy", "-1" or a UUID.
std::string without_copy_marks(const std::string& name) {
  std::string stem = folded(name.substr(0, name.find('.')));
  const std::string extension = folded(name.substr(std::min(name.find('.'), name.size())));
  if (stem.size() > UUID_LENGTH && std::count(stem.end() - UUID_LENGTH - 1, stem.end(), '-') == 5)
    stem.erase(stem.size() - UUID_LENGTH - 1);
  for (;;) {
    const std::size_t end = stem.find_last_not_of("0123456789)");
    const bool numbered = end != std::string::npos && end + 1 < stem.size() && contains("(- ", stem.substr(end, 1));
    if (!numbered && !stem.ends_with(" copy")) return stem + extension;
    stem.erase(numbered ? end : stem.size() - 5);
    stem.erase(stem.find_last_not_of(" -") + 1);
  }
}

bool has_cuda_name(const Entry& file) {
  return folded(file.name()).ends_with(".cu") || contains(folded(file.name()), ".cu.");
}

bool is_header(const Entry& file) {
  const fs::path extension = fs::path(folded(file.name())).extension();
  return extension == ".h" || extension == ".cuh" || extension == ".hpp" || extension == ".inc";
}

bool looks_like_work(const std::string& text) {
  return contains(text, "void solve") || (contains(text, "solve") && contains(text, "__global__"));
}

/// A `.txt` or `.cpp` file counts only if it reads like an answer, and is not a report or a test that is named alike.
bool is_candidate(const Entry& file) {
  return !file.contents.empty() && !is_header(file) && (has_cuda_name(file) || looks_like_work(file.text()));
}

Match match_name(const Entry& file, const Catalog& catalog) {
  const std::string name = without_copy_marks(file.name());
  const std::string stem = letters_of(name.substr(0, name.find('.')));
  const bool is_plain = std::ranges::count(replace_all(replace_all(name, ".txt", ""), ".cu.cu", ".cu"), '.') <= 1;
  // A file that comes beside a notebook is the one that was meant to be graded.
  const Fit by_whole_name = contains(folded(file.path), ".ipynb/") ? Fit::InNotebook : Fit::WholeName;
  Match best;
  for (const NamedExercise& exercise : catalog.all()) {
    const std::string wanted = letters_of(exercise.name);
    if (stem == wanted) return {&exercise, is_plain && has_cuda_name(file) ? by_whole_name : Fit::PartOfName};
    // The longest wins, so that lab3_log_softmax.cu is not taken for softmax.
    if (contains(letters_of(name), wanted) && (!best.exercise || exercise.name.size() > best.exercise->name.size()))
      best = {&exercise, Fit::PartOfName};
  }
  return best;
}

Match match_file(const Entry& file, const Catalog& catalog) {
  const Match by_name = match_name(file, catalog);
  if (by_name.fit == Fit::WholeName) return by_name;
  const std::string text = file.text();
  const NamedExercise* titled = text.starts_with("// ") ? catalog.find(between(text, "// ", ":")) : nullptr;
  // The cells of a notebook all have its name, and may be for different exercises.
  const bool is_a_cell = contains(file.path, ".ipynb/cell ");
  return titled != nullptr && (by_name.fit == Fit::None || is_a_cell) ? Match{titled, Fit::ByContents} : by_name;
}

bool is_untouched(const Entry& file, const NamedExercise& exercise) {
  const std::string starter = trim(starter_text(exercise));
  return !starter.empty() && starter == trim(file.text());
}

std::string listed(const std::vector<const Entry*>& files) {
  std::string list;
  for (const Entry* file : files) list += (list.empty() ? "" : ", ") + file->path;
  return list;
}

std::string why_unreadable(const Entry& file) { return file.path + " could not be read: " + file.problem; }

/// What a student's files hold for one exercise.
struct Survey {
  std::vector<const Entry*> best;      ///< those that fit best, each with other contents
  std::vector<const Entry*> lesser;    ///< those that fit less well
  std::vector<const Entry*> nameless;  ///< answers to no known exercise
  std::vector<const Entry*> unread;    ///< those that are named after it, and are not CUDA source
  const Entry* unreadable = nullptr;
  bool has_starter = false;  ///< untouched
  Fit fit = Fit::None;
};

Survey survey(const Student& student, const NamedExercise& exercise, const Catalog& catalog) {
  Survey found;
  std::set<std::string> seen;
  for (const Entry& file : student.files) {
    const Match named = match_name(file, catalog);
    const bool may_hold_it = named.exercise == &exercise || named.exercise == nullptr || is_archive_name(file.name());
    if (!file.problem.empty() && may_hold_it) found.unreadable = &file;
    if (named.fit == Fit::WholeName && named.exercise != &exercise) continue;
    if (!is_candidate(file)) {
      if (named.exercise == &exercise) found.unread.push_back(&file);
      continue;
    }
    const Match match = match_file(file, catalog);
    if (match.exercise == nullptr && looks_like_work(file.text())) found.nameless.push_back(&file);
    if (match.exercise != &exercise) continue;
    if (is_untouched(file, exercise)) {
      found.has_starter = true;
      continue;
    }
    const bool is_new = seen.insert(digest_of(trim(file.text()))).second;
    if (fits_better(match.fit, found.fit)) {
      if (is_new) found.lesser.insert(found.lesser.end(), found.best.begin(), found.best.end());
      found.best = {&file};
      found.fit = match.fit;
    } else if (is_new) {
      (match.fit == found.fit ? found.best : found.lesser).push_back(&file);
    }
  }
  return found;
}

const Entry* header_named(const std::string& name, const std::string& from, const Student& student) {
  const fs::path wanted = (fs::path(from).parent_path() / name).lexically_normal();
  const Entry* found = nullptr;
  for (const Entry& file : student.files) {
    if (file.contents.empty()) continue;
    if (file.path == composed(wanted.string())) return &file;
    // Platforms drop folders and rename repeated files, and Windows ignores case.
    if (is_header(file) && without_copy_marks(file.name()) == without_copy_marks(wanted.filename())) found = &file;
  }
  return found;
}

}  // namespace

std::string starter_text(const NamedExercise& exercise) {
  try {
    return decode_text(pristine_starter(exercise));
  } catch (const SetupError&) {
    return "";
  }
}

std::set<std::string> exercises_answered(const std::vector<Entry>& files, const Catalog& catalog) {
  std::set<std::string> names;
  for (const Entry& file : files) {
    const NamedExercise* exercise = is_candidate(file) ? match_file(file, catalog).exercise : nullptr;
    if (exercise != nullptr && !is_untouched(file, *exercise)) names.insert(exercise->name);
  }
  return names;
}

Choice choose_file(const Student& student, const NamedExercise& exercise, const Catalog& catalog, bool only,
                   const std::string& named) {
  if (!named.empty()) {
    const auto file = std::ranges::find(student.files, composed(named), &Entry::path);
    if (file != student.files.end() && !file->contents.empty()) return {&*file};
    return {.doubt = fmt::format("the rubric names {}, which is not among this student's source files", named)};
  }
  const Survey found = survey(student, exercise, catalog);
  if (found.best.size() > 1) return {.doubt = "more than one file could be meant: " + listed(found.best)};
  if (found.best.size() == 1) {
    const Entry* file = found.best[0];
    // An upload that failed, or a document that was only renamed, is no attempt.
    if (const std::string text = file->text(); trim(text).empty() || text.find('\0') != std::string::npos)
      return {.doubt = file->path + (trim(text).empty() ? " is empty" : " is not text")};
    if (found.unreadable != nullptr)
      return {file, "", fmt::format("{} was graded, but {}", file->path, why_unreadable(*found.unreadable))};
    if (!found.lesser.empty())
      return {file, "", fmt::format("{} was graded, and not {}", file->path, listed(found.lesser))};
    return {file, "",
            fits_better(found.fit, Fit::PartOfName)
                ? ""
                : fmt::format("{} was taken to be {}.cu", file->path, exercise.name)};
  }
  if (found.unreadable != nullptr) return {.doubt = why_unreadable(*found.unreadable)};
  if (only && found.nameless.size() == 1)
    return {found.nameless[0], "", fmt::format("{} was taken to be {}.cu", found.nameless[0]->path, exercise.name)};
  if (!found.nameless.empty())
    return {.doubt = "no file is named after this exercise, but it may be in " + listed(found.nameless)};
  if (found.has_starter || found.unread.empty()) return {.has_starter = found.has_starter};
  return {.doubt = "no answer to it was found, but it may be in " + listed(found.unread)};
}

SourceTexts texts_for(const Entry& file, const Student& student) {
  SourceTexts texts = {{file.path, file.text()}};
  for (std::vector<std::string> unread = {file.path}; !unread.empty() && texts.size() <= MAX_HEADERS;) {
    const std::string from = unread.back();
    unread.pop_back();
    for (const std::string& line : split(texts[from], '\n')) {
      const std::string name = replace_all(line, " ", "").starts_with("#include\"") ? between(line, "\"", "\"") : "";
      const fs::path path = (fs::path(from).parent_path() / name).lexically_normal();
      if (name.empty() || path.is_absolute() || *path.begin() == ".." || texts.contains(path)) continue;
      if (const Entry* header = header_named(name, from, student); header != nullptr && texts.size() <= MAX_HEADERS)
        texts[unread.emplace_back(path)] = header->text();
    }
  }
  return texts;
}

}  // namespace pmpp::classroom
