#include "course/readme.h"

#include <fmt/format.h>

#include "base/files.h"

namespace pmpp {
namespace {

constexpr const char* OPENING = R"(# Your CUDA workspace

Read a lesson, then its task, and fill in the starter. No GPU is needed.

```sh
./pmpp watch    # grades each time you save
./pmpp check    # grades your first unfinished exercise once
./pmpp hint     # shows one more hint
./pmpp list     # shows where you are
```

You edit only the files in `starter/`. `./pmpp init` adds what is new in the workbook, and never replaces your edits.
[The manual](docs/learners.md) has the other commands.

## Your path: {}

`./pmpp init --path NAME` chooses [another](docs/paths.md), and keeps your progress.

| Lesson | Task | File to edit |
|---|---|---|
)";

std::string link_if_there(const NamedExercise& exercise, const std::string& words, const std::string& page) {
  const fs::path path = fs::path("chapters") / exercise.chapter / page;
  return fs::exists(exercise.workbook / path) ? fmt::format("[{}]({})", words, path.string()) : words;
}

}  // namespace

std::string workspace_readme(const std::string& path, std::span<const NamedExercise> exercises) {
  std::string page = fmt::format(OPENING, path);
  std::string chapter;
  for (const NamedExercise& one : exercises) {
    page += fmt::format("| {0} | {1} | [{2}]({2}) |\n",
                        one.chapter == chapter ? "" : link_if_there(one, one.chapter, "README.md"),
                        link_if_there(one, one.name, one.name + ".md"), one.starter().string());
    chapter = one.chapter;
  }
  return page;
}

}  // namespace pmpp
