#include "web/pages.h"

#include "base/installation.h"
#include "base/text.h"
#include "course/editing.h"

namespace pmpp::web {
namespace {

constexpr std::uintmax_t MOST_BYTES = std::uintmax_t{16} << 20;
constexpr const char* TEXT = "text/plain; charset=utf-8";

using Types = std::map<std::string, std::string>;

const Types PAGE_TYPES = {{".html", "text/html; charset=utf-8"},
                          {".css", "text/css; charset=utf-8"},
                          {".js", "text/javascript; charset=utf-8"}};
const Types BOOK_TYPES = {
    {".md", TEXT},         {".cu", TEXT},          {".py", TEXT},        {".svg", "image/svg+xml"},
    {".png", "image/png"}, {".jpg", "image/jpeg"}, {".gif", "image/gif"}};

std::optional<Response> file_in(const fs::path& folder, const fs::path& root, const std::string& path,
                                const Types& types) {
  const fs::path file = folder / path;
  std::error_code ignored;
  if (contains(path, std::string(1, '\0')) || !types.contains(file.extension()) || !lies_within(file, folder) ||
      !lies_within(file, root) || !fs::is_regular_file(file, ignored))
    return std::nullopt;
  const std::string bytes = read_file(file, MOST_BYTES);
  const std::string& type = types.at(file.extension());
  return Response{.type = type, .body = type == TEXT ? decode_text(bytes) : bytes};
}

const Response NO_SUCH_PAGE = {.status = 404, .body = "There is no such page.\n"};

}  // namespace

Response page_file(const std::string& path) {
  return file_in(library_folder() / "page", library_folder(), path, PAGE_TYPES).value_or(NO_SUCH_PAGE);
}

Response book_file(const std::string& path, const Workspace& workspace, const Catalog& catalog) {
  const std::string part = path.substr(0, path.find('/'));
  if (part == path || (part != "chapters" && part != "docs")) return NO_SUCH_PAGE;
  std::vector<fs::path> roots = {workspace.root};
  for (const NamedExercise& exercise : catalog.all()) {
    if (exercise.is_private()) roots.push_back(exercise.workbook);
  }
  roots.push_back(workbook_folder());
  for (const fs::path& root : roots) {
    if (auto found = file_in(root / part, root, path.substr(part.size() + 1), BOOK_TYPES)) return std::move(*found);
  }
  return NO_SUCH_PAGE;
}

}  // namespace pmpp::web
