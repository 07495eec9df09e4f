#include "tests/classroom/support/course.h"

#include <fmt/format.h>

#include "classroom/isolation/isolation.h"
#include "classroom/libarchive.h"
#include "classroom/speed.h"
#include "classroom/words.h"

namespace pmpp::test {
namespace {

std::string archive_bytes(const FileTree& files, int (*set_format)(archive*)) {
  const TemporaryFolder scratch;
  const classroom::ArchiveHandle writer(PMPP_ARCHIVE(archive_write_new)());
  set_format(writer.get());
  PMPP_ARCHIVE(archive_write_open_filename)(writer.get(), (scratch.path() / "archive").c_str());
  for (const auto& [path, contents] : files) {
    archive_entry* entry = PMPP_ARCHIVE(archive_entry_new)();
    PMPP_ARCHIVE(archive_entry_set_pathname)(entry, path.c_str());
    PMPP_ARCHIVE(archive_entry_set_mode)(entry, (path.ends_with('/') ? AE_IFDIR : AE_IFREG) | 0644);
    PMPP_ARCHIVE(archive_entry_set_size)(entry, std::ssize(contents));
    PMPP_ARCHIVE(archive_write_header)(writer.get(), entry);
    PMPP_ARCHIVE(archive_write_data)(writer.get(), contents.data(), contents.size());
    PMPP_ARCHIVE(archive_entry_free)(entry);
  }
  PMPP_ARCHIVE(archive_write_close)(writer.get());
  return read_file(scratch.path() / "archive");
}

void time_by_words(const classroom::Journal& journal, const std::string& name, const classroom::Task& task) {
  const std::string& text = task.texts.at(task.file);
  if (!task.predicted_for.empty()) {
    classroom::Record record{.message = "its time cannot be predicted"};
    if (contains(text, "TAKES ")) record.predicted_microseconds = std::stod(text.substr(text.rfind(' ')));
    return journal.finish(name, task, record, {text});
  }
  BenchResult result;
  result.checked.verdict = contains(text, "REPLAYS") ? Verdict::Fail : Verdict::Pass;
  result.checked.findings = {{.kind = Kind::WrongResult, .message = "a stale value"}};
  result.checked.notes = {"The tuned solution is left out"};
  if (contains(text, "NO_YARDSTICK")) result.shapes = {{.name = task.timed_case, .own = {1}}};
  if (contains(text, "TAKES ")) {
    const Timing own{std::stod(text.substr(text.rfind(' ')))};
    result.shapes = {{.name = task.timed_case, .own = own, .peers = {{"tuned", {100}}, {"library", {1}}}}};
  }
  try {
    journal.finish(name, task, classroom::timing_record(result), {text});
  } catch (const SetupError& problem) {
    journal.note_failure(name, problem.what());
  }
}

}  // namespace

void write_tree(const fs::path& folder, const FileTree& files) {
  for (const auto& [path, contents] : files) {
    fs::create_directories((folder / path).parent_path());
    if (!path.ends_with('/')) write_file(folder / path, contents);
  }
}

std::string zip_bytes(const FileTree& files) {
  return archive_bytes(files, PMPP_ARCHIVE(archive_write_set_format_zip));
}
std::string tar_bytes(const FileTree& files) {
  return archive_bytes(files, PMPP_ARCHIVE(archive_write_set_format_pax));
}

std::string utf16_bytes(const std::string& utf8, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (std::size_t i = 0; i < utf8.size(); ++i) {
    int code = static_cast<unsigned char>(utf8[i]);
    if (code >= 0x80) code = (code & 0x1f) << 6 | (utf8[++i] & 0x3f);
    bytes += {static_cast<char>(big_endian ? code >> 8 : code), static_cast<char>(big_endian ? code : code >> 8)};
  }
  return bytes;
}

std::string setup_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const SetupError& error) {
    return error.what();
  }
  return "nothing was thrown";
}

bool isolation_works(const std::string& wish) {
  return setup_error_of([&] { classroom::find_isolation(wish); }) == "nothing was thrown";
}

void judge_by_words(const classroom::Journal& journal, const classroom::TaskNames& names,
                    const classroom::TasksEnded& ended) {
  std::size_t count = 0;
  for (const std::string& name : names) {
    const classroom::Task task = journal.task(name);
    if (!task.timed_case.empty()) {
      time_by_words(journal, name, task);
      continue;
    }
    const std::string& text = task.texts.at(task.file);
    classroom::Record record{.uses_library = contains(text, "LIBRARY"), .isolation = "bubblewrap"};
    if (contains(text, "RACE")) {
      record = {Verdict::Fail, "race", text, {}, 0.25, false, "", "bubblewrap"};
    } else if (contains(text, "UNSUPPORTED")) {
      record = {Verdict::Unsupported, "unsupported", "textures", {}, 0, false, "", "bubblewrap"};
    } else {
      record.goals = {{"coalesced", !contains(text, "SLOW")}, {"own kernels", !record.uses_library}};
    }
    if (task.is_weighed && contains(text, "RIGHT ")) record.closeness.right = std::stod(text.substr(text.rfind(' ')));
    record.on_gpu_alone = contains(text, "WGMMA");
    contains(text, "BREAKS_THE_GRADER") ? journal.note_failure(name, "the disk is full")
                                        : journal.finish(name, task, record, {text});
    ended(++count);
  }
}

Course::Course(const FileTree& files) : options{{folder.path() / "download.zip"}, folder.path() / "marks"} {
  set_download(files);
  options.executor = [this](const classroom::Journal& journal, const classroom::TaskNames& names, const auto& ended) {
    checked = names;
    judge_by_words(journal, names, ended);
  };
}

void Course::set_download(const FileTree& files, const std::string& name) {
  write_file(options.files.submissions = folder.path() / name, zip_bytes(files));
}
void Course::set_rubric(const std::string& text) {
  write_file(options.files.rubric = folder.path() / "rubric.toml", text);
}
void Course::set_gradebook(const std::string& bytes) {
  write_file(options.files.gradebook = folder.path() / "export.csv", bytes);
}

std::string Course::grade() {
  checked.clear();
  std::map<std::string, std::string> marks;
  for (const classroom::StudentMark& student : classroom::grade_class(options, catalog()).students)
    marks[student.id] = student.mark ? classroom::mark_text(*student.mark) : "";
  std::string text;
  for (const auto& [id, mark] : marks) text.append(id).append("=").append(mark).append(" ");
  return trim(text);
}

std::string Course::last_cells(std::size_t skipped) const {
  const classroom::Sheet sheet(output("gradebook.csv"), ',');
  std::string cells;
  for (std::size_t row = skipped; row < sheet.rows().size(); ++row)
    cells += (row > skipped ? "," : "") + sheet.rows()[row].back();
  return cells;
}

void Course::set_groups(const std::string& bytes) {
  write_file(options.files.groups = folder.path() / "groups.csv", bytes);
}

void Course::set_hand_marks(const std::string& bytes) const { write_tree(options.out, {{"hand-marks.csv", bytes}}); }

std::string Course::regrade(const classroom::Scope& scope) {
  const classroom::GradeOptions usual = options;
  options.files = {};
  options.scope = scope;
  std::string marks;
  const std::string refused = setup_error_of([&] { marks = grade(); });
  options = usual;
  return marks.empty() ? refused : marks;
}

FileTree files_in_zip(const fs::path& zip) {
  FileTree files;
  const classroom::ArchiveHandle reader(PMPP_ARCHIVE(archive_read_new)());
  PMPP_ARCHIVE(archive_read_support_format_zip_seekable)(reader.get());
  PMPP_ARCHIVE(archive_read_open_filename)(reader.get(), zip.c_str(), 1 << 16);
  for (archive_entry* entry = nullptr; PMPP_ARCHIVE(archive_read_next_header)(reader.get(), &entry) == ARCHIVE_OK;) {
    std::string& contents = files[PMPP_ARCHIVE(archive_entry_pathname)(entry)];
    contents.resize(PMPP_ARCHIVE(archive_entry_size)(entry));
    PMPP_ARCHIVE(archive_read_data)(reader.get(), contents.data(), contents.size());
  }
  return files;
}

std::string canvas_export(const std::vector<std::string>& cells, const std::string& heading) {
  std::string csv = "Student,ID,SIS Login ID,Section," + heading + "\nPoints Possible,,,,20\n";
  for (std::size_t i = 0; i < cells.size(); ++i)
    csv += fmt::format("\"Student, {0:c}\",{1},s{1},A,{2}\n", static_cast<char>('A' + i), 101 + i, cells[i]);
  return csv;
}

std::string right_vectoradd() {
  return R"(#include <cuda_fp16.h>
__global__ void add(const half* a, const half* b, half* c, int n) {
  const int i = n - 1 - static_cast<int>(blockIdx.x * 128 + threadIdx.x);
  if (i >= 0) c[i] = a[i] + b[i];
}
extern "C" void solve(const half* a, const half* b, half* c, int n) { add<<<(n + 127) / 128, 128>>>(a, b, c, n); }
)";
}

}  // namespace pmpp::test
