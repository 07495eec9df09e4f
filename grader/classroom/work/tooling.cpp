#include "classroom/work/tooling.h"

#include <fstream>
#include <set>

#include "base/errors.h"
#include "base/installation.h"
#include "base/storage.h"
#include "judge/compile/toolkit.h"

namespace pmpp::classroom {
namespace {

/// Read whole, the grader itself would double the memory of the process that leads a run.
constexpr std::streamsize PIECE_BYTES = 1 << 16;

/// Only their contents count, so that a grader may be moved or copied.
std::string digest_of_files(const std::set<fs::path>& files) {
  std::string digests;
  std::string piece(PIECE_BYTES, '\0');
  for (const fs::path& file : files) {
    if (!fs::is_regular_file(file)) continue;
    std::ifstream in(file, std::ios::binary);
    if (!in) throw_system_error("read " + file.string());
    while (in.read(piece.data(), PIECE_BYTES).gcount() > 0)
      digests += digest_of({piece.data(), static_cast<std::size_t>(in.gcount())});
    digests += ' ';
  }
  return digest_of(digests);
}

void add_headers(const fs::path& folder, std::set<fs::path>& files) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent)) {
    const fs::path extension = entry.path().extension();
    if (extension == ".h" || extension == ".hpp" || extension == ".cuh") files.insert(entry);
  }
}

std::string grader_digest() {
  std::set<fs::path> files(fs::directory_iterator(library_folder()), {});
  files.insert(pmpp_program());
  return digest_of_files(files);
}

std::string exercise_digest(const NamedExercise& exercise) {
  if (!exercise.is_private()) return digest_of_files({library_folder() / "exercises" / (exercise.name + ".so")});
  std::set<fs::path> files = {exercise.workbook / "exercises" / (exercise.name + ".cpp")};
  add_headers(exercise.workbook / "exercises", files);
  return digest_of_files(files);
}

std::string version_digest(const fs::path& program) {
  return digest_of(run_command({.arguments = {program, "--version"}, .variables = {{"LC_ALL", "C"}}}).output);
}

}  // namespace

Tooling tooling_for(const NamedExercise& exercise) {
  static const Tooling shared = {.grader = grader_digest(),
                                 .toolkit = version_digest(toolkit().nvcc),
                                 .host_compiler = version_digest(toolkit().host_compiler)};
  Tooling tooling = shared;
  tooling.exercise = exercise_digest(exercise);
  tooling.is_private = exercise.is_private();
  return tooling;
}

std::string solutions_digest(const NamedExercise& exercise) {
  std::set<fs::path> files = {exercise.solution(), exercise.solution(".naive"), exercise.solution(".tuned")};
  add_headers(exercise.workbook / "solutions", files);
  return digest_of_files(files);
}

void require_tooling(const Tooling& planned, const NamedExercise& exercise) {
  // The nodes of a cluster get their system's updates at different times, so the host compiler may differ.
  const Tooling here = tooling_for(exercise);
  const char* changed = here.grader != planned.grader       ? "grader"
                        : here.exercise != planned.exercise ? "exercise"
                        : here.toolkit != planned.toolkit   ? "CUDA toolkit"
                                                            : nullptr;
  if (changed == nullptr) return;
  throw SetupError(std::string("the ") + changed + " that would check this is not the one that the run began with");
}

}  // namespace pmpp::classroom
