#include "course/editing.h"

#include "base/errors.h"
#include "base/storage.h"
#include "base/text.h"
#include "course/course.h"

namespace pmpp {
namespace {

fs::path real_file(const Workspace& workspace, const NamedExercise& exercise) {
  const fs::path file = workspace.file_of(exercise);
  if (!lies_within(file, workspace.root))
    throw SetupError(exercise.starter().string() + " is a link that leads out of the workspace, so it is left alone");
  if (!fs::exists(file)) read_work(workspace, exercise);
  return fs::canonical(file);
}

WorkText text_of(const std::string& bytes) { return {decode_text(bytes), digest_of(bytes)}; }

std::string in_the_style_of(const std::string& old_bytes, std::string text) {
  const Encoding encoding(old_bytes);
  const std::string old_text = encoding.narrowed(old_bytes);
  if (contains(old_text, "\r\n")) text = replace_all(text, "\n", "\r\n");
  if (old_text.starts_with(BYTE_ORDER_MARK)) text.insert(0, BYTE_ORDER_MARK);
  return encoding.restored(text);
}

}  // namespace

bool lies_within(const fs::path& path, const fs::path& folder) {
  std::error_code broken;
  const fs::path relative = fs::weakly_canonical(path, broken).lexically_relative(fs::weakly_canonical(folder));
  return !broken && !relative.empty() && *relative.begin() != "..";
}

WorkText open_work(const Workspace& workspace, const NamedExercise& exercise) {
  return text_of(read_file(real_file(workspace, exercise), MAX_SOURCE_BYTES));
}

Saved save_work(const Workspace& workspace, const NamedExercise& exercise, const std::string& text,
                const std::string& digest_when_opened) {
  const fs::path file = real_file(workspace, exercise);
  const Descriptor lock = lock_folder(workspace.state());
  const std::string old_bytes = read_file(file, MAX_SOURCE_BYTES);
  const WorkText old = text_of(old_bytes);
  if (old.text == text) return {old};
  if (old.digest != digest_when_opened) {
    const fs::path copy = unused_name(workspace.state() / "replaced", exercise.name, "cu");
    write_durably(copy, text);
    return {old, copy};
  }
  const fs::perms permissions = fs::status(file).permissions();
  const std::string bytes = in_the_style_of(old_bytes, text);
  write_durably(file, bytes);
  std::error_code ignored;
  fs::permissions(file, permissions, ignored);
  return {text_of(bytes)};
}

}  // namespace pmpp
