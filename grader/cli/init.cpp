#include "course/init.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/learner.h"

namespace pmpp::cli {
namespace {

std::string files_text(const char* heading, const std::vector<std::string>& files) {
  std::string text = files.empty() ? "" : fmt::format("{}:\n", heading);
  for (const std::string& file : files) text += "  " + file + "\n";
  return text;
}

std::string welcome(const InitReport& report, const Catalog& catalog) {
  const std::string folder = shown_path(report.workspace.root);
  return fmt::format(
      "Made a workspace with {0} exercises in {1}\n{2}\n"
      "Go there, and read the first lesson, chapters/{3}/README.md:\n"
      "  cd {4}\n"
      "  {5} check    grades your first unfinished exercise\n"
      "  {5} watch    does so each time you save\n"
      "  {5} hint     helps when you are stuck\n",
      catalog.all().size(), report.workspace.root.string(), files_text("Left as they were", report.kept),
      report.first_chapter, shell_word(folder),
      report.has_script ? "./pmpp" : shell_word(fs::canonical("/proc/self/exe")));
}

std::string changes_text(const InitReport& report) {
  return files_text("Added", report.added) + files_text("Updated, since you had not changed them", report.updated) +
         files_text("Kept with your changes, though the workbook has a newer version", report.kept) +
         fmt::format("The workspace in {} is up to date.\n", report.workspace.root.string());
}

}  // namespace

int init_command(const std::string& folder, const std::string& path) {
  const fs::path root = folder.empty() ? folder_to_update() : fs::path(folder);
  const Catalog catalog = open_catalog();
  const InitReport report = init_workspace(catalog, root, path);
  print(printable(report.is_new ? welcome(report, catalog) : changes_text(report)));
  if (!path.empty()) print(fmt::format("\ncheck, watch and list follow the path {}.\n", path));
  return PASSED;
}

}  // namespace pmpp::cli
