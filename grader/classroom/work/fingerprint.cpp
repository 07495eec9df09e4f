#include "classroom/work/fingerprint.h"

#include <algorithm>
#include <array>

#include "base/machine.h"
#include "base/storage.h"
#include "base/text.h"
#include "classroom/intake/choice.h"
#include "classroom/work/tooling.h"
#include "judge/catalog/inputs.h"
#include "judge/compile/build.h"

namespace pmpp::classroom {
namespace {

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$'; }

/// Numbers each mangled name by its first use.
std::string without_names(std::string_view line, std::map<std::string, std::size_t>& numbers) {
  std::string plain;
  while (!line.empty()) {
    const auto length = std::max<std::size_t>(1, std::ranges::find_if_not(line, is_word_character) - line.begin());
    const std::string word(line.substr(0, length));
    plain += word.starts_with("_Z") ? "_" + std::to_string(numbers.emplace(word, numbers.size()).first->second) : word;
    line.remove_prefix(length);
  }
  return plain;
}

Published compile_solutions(const std::vector<const NamedExercise*>& exercises, const Journal& journal) {
  struct Solution {
    const NamedExercise* exercise;
    fs::path file;
    std::string fingerprint{};
  };
  std::vector<Solution> solutions;
  for (const NamedExercise* exercise : exercises) {
    for (const char* variant : PUBLISHED_VARIANTS) solutions.push_back({exercise, exercise->solution(variant)});
  }
  in_parallel(std::ssize(solutions), core_count(), [&](Index i) {
    auto& [exercise, file, fingerprint] = solutions[i];
    if (!fs::exists(file)) return;
    const std::unique_ptr<Build> built = build(
        {.sources = {read_source(file)}, .parameters = exercise->parameters, .include_folders = {file.parent_path()}});
    const std::string binary = built->failure ? "" : read_file(built->binary());
    fingerprint = fingerprint_of(binary);
    write_durably(published_ptx_file(file, journal), ptx_in(binary));
  });
  in_parallel(std::ssize(exercises), core_count(), [&](Index i) {
    const std::string starter = starter_text(*exercises[i]);
    if (!contains(starter, "__global__")) return;
    const std::unique_ptr<Build> built =
        build({.sources = {{"starter.cu", starter}}, .parameters = exercises[i]->parameters});
    if (!built->failure) write_durably(starter_ptx_file(*exercises[i], journal), ptx_in(read_file(built->binary())));
  });
  Published published;
  for (const auto& [exercise, file, fingerprint] : solutions) {
    std::map<std::string, std::string>& names = published[exercise->name];
    if (!fingerprint.empty()) names.emplace(fingerprint, file.filename());
  }
  return published;
}

}  // namespace

fs::path published_ptx_file(const fs::path& solution, const Journal& journal) {
  return journal.folder() / "published" / solution.filename().replace_extension(".ptx");
}

fs::path starter_ptx_file(const NamedExercise& exercise, const Journal& journal) {
  return published_ptx_file(exercise.name + ".starter.cu", journal);
}

std::string_view ptx_in(std::string_view binary) {
  std::string_view ptx = binary.substr(std::min(binary.find("\n.target sm_"), binary.size()));
  ptx = ptx.substr(0, std::min(ptx.find('\0'), ptx.find(".section")));
  return contains(ptx, ".entry") ? ptx : "";
}

std::string fingerprint_of(std::string_view binary) {
  const std::string_view ptx = ptx_in(binary);
  if (ptx.empty()) return "";
  std::map<std::string, std::size_t> numbers;
  std::string code;
  for (const std::string& whole : split(ptx, '\n')) {
    const std::string line = trim(whole.substr(0, whole.find("//")));
    const bool is_debug = line.starts_with(".file") || (line.starts_with(".loc") && !line.starts_with(".local"));
    if (!is_debug) code += without_names(line, numbers);
  }
  return digest_of(code);
}

bool calls_a_library(std::string_view binary) {
  return std::ranges::any_of(std::array{"cublasCreate", "cublasLtCreate", "cudnnCreate", "cufftExec", "cusparseCreate"},
                             [&](const char* function) { return contains(binary, '\0' + std::string(function)); });
}

Published published_fingerprints(const std::vector<const NamedExercise*>& exercises, const Journal& journal) {
  const auto key_of = [](const NamedExercise& exercise) {
    return exercise.name + " " + tooling_for(exercise).toolkit + solutions_digest(exercise) +
           digest_of(starter_text(exercise));
  };
  Published stored = journal.published();
  std::vector<const NamedExercise*> unknown = exercises;
  std::erase_if(unknown, [&](const NamedExercise* exercise) {
    const bool lacks_ptx =
        fs::exists(exercise->solution()) && !fs::exists(published_ptx_file(exercise->solution(), journal));
    return stored.contains(key_of(*exercise)) && !lacks_ptx;
  });
  Published published = compile_solutions(unknown, journal);
  for (const NamedExercise* exercise : exercises)
    published[exercise->name] = stored.emplace(key_of(*exercise), published[exercise->name]).first->second;
  journal.note_published(stored);
  return published;
}

}  // namespace pmpp::classroom
