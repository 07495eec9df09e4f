#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "judge/installation.h"
#include "report/json.h"

namespace pmpp::cli {

int list_command(bool json) {
  const Catalog catalog = load_catalog();
  const Palette palette = palette_for(stdout);
  Json exercises = Json::array();
  std::string text;
  std::string chapter;
  for (const NamedExercise& exercise : catalog.all()) {
    exercises.push_back({{"name", exercise.name},
                         {"chapter", exercise.chapter},
                         {"summary", exercise.summary},
                         {"parameters", exercise.parameters},
                         {"cases", exercise.all_cases()}});
    if (std::exchange(chapter, exercise.chapter) != exercise.chapter) text += palette.bold(chapter) + "\n";
    text += fmt::format("  {:15} {}\n", exercise.name, exercise.summary);
  }
  print(json ? json_text({{"format", JSON_FORMAT}, {"exercises", exercises}}) : text);
  return PASSED;
}

}  // namespace pmpp::cli
