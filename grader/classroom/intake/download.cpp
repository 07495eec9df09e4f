#include "classroom/intake/download.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/errors.h"
#include "base/text.h"
#include "classroom/intake/notebook.h"
#include "classroom/libarchive.h"
#include "classroom/words.h"
#include "judge/compile/recipe.h"

namespace pmpp::classroom {
namespace {

constexpr Allowance WHOLE_DOWNLOAD{2'000'000, std::int64_t{64} << 30, std::int64_t{8} << 30};
constexpr std::size_t MAX_PATH_BYTES = 1024;
constexpr const char* LINK_PROBLEM = "it is a link, and links are not followed";
constexpr const char* CUT_PROBLEM = "it is cut short";

/// The fault of an archive, where SetupError is the fault of this machine.
struct BadArchive : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool ends_in(const std::string& name, std::initializer_list<const char*> endings) {
  const std::string lower = folded(name);
  return std::ranges::any_of(endings, [&](const char* ending) { return lower.ends_with(ending); });
}

bool may_be_source(const std::string& name) {
  return ends_in(name, {".cu", ".cuh", ".h", ".hpp", ".inc", ".c", ".cc", ".cpp", ".txt"});
}

bool is_worth_opening(const std::string& name) {
  return may_be_source(name) || is_archive_name(name) || is_notebook_name(name);
}

/// Clutter, and the parts of a copy of the workbook that are not the student's work.
bool is_left_out(const std::string& path) {
  const std::vector<std::string> parts = split(path, '/');
  for (std::size_t i = 0; i < parts.size(); ++i) {
    // Someone with one name is often enrolled with a full stop for the other, which then starts Moodle's folder.
    const bool is_hidden = parts[i].starts_with("._") || (parts[i].starts_with('.') && !parts[i].starts_with(". "));
    if (is_hidden || parts[i] == "__MACOSX" || parts[i] == "CMakeFiles") return true;
    if (i + 2 >= parts.size() + (path.ends_with('/') ? 1 : 0)) continue;
    const std::string& next = parts[i + 1];
    const bool is_chapter = next.size() > 3 && is_digits(next.substr(0, 2)) && next[2] == '-';
    if ((parts[i] == "solutions" || parts[i] == "chapters") && (is_chapter || next == "common")) return true;
    if ((parts[i] == "grader" && i > 0) || (parts[i] == "docs" && next == "findings")) return true;
  }
  return false;
}

std::string label_of(const std::string& name) {
  std::string label;
  for (const std::string& part : split(replace_all(composed(name.substr(0, MAX_PATH_BYTES)), "\\", "/"), '/')) {
    if (!part.empty() && part != "." && part != "..") label += (label.empty() ? "" : "/") + part;
  }
  return label;
}

void spend(std::int64_t& left, std::int64_t amount, const char* what) {
  if (amount < 0 || amount > left) throw BadArchive(fmt::format("it holds too many {}", what));
  left -= amount;
}

/// libarchive takes a RAR or a tar that breaks off between two files for a whole one. Each has a mark at its end.
bool lacks_its_end(const ArchiveHandle& reader, const fs::path& file) {
  constexpr std::uintmax_t TAR_BLOCK = 512;
  std::string tail(std::min(fs::file_size(file), TAR_BLOCK), '\0');
  std::ifstream(file, std::ios::binary).seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
  using namespace std::string_view_literals;
  switch (PMPP_ARCHIVE(archive_format)(reader.get()) & ARCHIVE_FORMAT_BASE_MASK) {
    case ARCHIVE_FORMAT_RAR: return !tail.ends_with("\x7b\x00\x40\x07\x00"sv);
    case ARCHIVE_FORMAT_RAR_V5: return !tail.ends_with("\x03\x05\x04\x00"sv);
    case ARCHIVE_FORMAT_TAR:
      return PMPP_ARCHIVE(archive_filter_code)(reader.get(), 0) == ARCHIVE_FILTER_NONE &&
             tail != std::string(TAR_BLOCK, '\0');
    default: return false;
  }
}

/// The marks of an earlier run, whose reports quote the students' code.
bool holds_marks(const fs::path& folder) {
  std::error_code absent;
  return fs::exists(folder / "state/run.json", absent) && fs::exists(folder / "state/lock", absent);
}

class Lister {
 public:
  Lister(fs::path store, const Allowance& each) : store_(std::move(store)), each_(each) {}

  void add_folder(const fs::path& folder, const fs::path& skipped) {
    for (auto found = fs::recursive_directory_iterator(folder); found != fs::end(found); ++found) {
      throw_if_interrupted();
      const fs::file_status status = found->symlink_status();
      const std::string path = label_of(found->path().lexically_relative(folder)) + (is_directory(status) ? "/" : "");
      std::error_code absent;
      if (is_left_out(path) ||
          (is_directory(status) && (fs::equivalent(*found, skipped, absent) || holds_marks(*found)))) {
        found.disable_recursion_pending();
      } else if (is_symlink(status)) {
        add_link(path);
      } else {
        add_file(path, is_regular_file(status) ? found->path() : fs::path(), 0, nullptr);
      }
    }
  }

  void add_archive(const fs::path& file, const std::string& prefix, int depth, Allowance& left) {
    const ArchiveHandle reader(PMPP_ARCHIVE(archive_read_new)());
    // A zip is read from its index, which comes last, so that one that is cut short cannot pass for a smaller one.
    for (const auto support :
         {PMPP_ARCHIVE(archive_read_support_format_zip_seekable), PMPP_ARCHIVE(archive_read_support_format_tar),
          PMPP_ARCHIVE(archive_read_support_format_7zip), PMPP_ARCHIVE(archive_read_support_format_rar),
          PMPP_ARCHIVE(archive_read_support_format_rar5), PMPP_ARCHIVE(archive_read_support_filter_gzip),
          PMPP_ARCHIVE(archive_read_support_filter_bzip2), PMPP_ARCHIVE(archive_read_support_filter_xz)}) {
      support(reader.get());
    }
    if (fs::file_size(file) == 0) throw BadArchive("it is empty");
    if (PMPP_ARCHIVE(archive_read_open_filename)(reader.get(), file.c_str(), 1 << 16) != ARCHIVE_OK)
      throw BadArchive("it is cut short, or is no archive (" + reader.error() + ")");
    archive_entry* entry = nullptr;
    for (int status = 0; (status = PMPP_ARCHIVE(archive_read_next_header)(reader.get(), &entry)) != ARCHIVE_EOF;) {
      throw_if_interrupted();
      const char* name = status >= ARCHIVE_WARN ? PMPP_ARCHIVE(archive_entry_pathname)(entry) : nullptr;
      if (name == nullptr) throw BadArchive(reader.error());
      spend(left.entries, 1, "files");
      spend(left.bytes, PMPP_ARCHIVE(archive_entry_size)(entry), "bytes");
      const auto type = PMPP_ARCHIVE(archive_entry_filetype)(entry);
      const std::string path = prefix + label_of(name) + (type == AE_IFDIR ? "/" : "");
      if (label_of(name).empty() || is_left_out(path)) continue;
      if (type == AE_IFLNK || PMPP_ARCHIVE(archive_entry_hardlink)(entry) != nullptr) {
        add_link(path);
        continue;
      }
      const bool wanted = type == AE_IFREG && is_worth_opening(path);
      const fs::path contents = wanted ? unpack(reader, path, left) : fs::path();
      const std::int64_t promised = std::min(PMPP_ARCHIVE(archive_entry_size)(entry), most_bytes_of(path));
      if (wanted && std::cmp_less(fs::file_size(contents), promised)) throw BadArchive(CUT_PROBLEM);
      add_file(path, contents, depth, depth > 0 ? &left : nullptr);
      if (wanted && is_archive_name(path)) fs::remove(contents);
    }
    if (!lacks_its_end(reader, file)) return;
    if (depth == 0) throw BadArchive(CUT_PROBLEM);
    // Some packers leave the mark out, so what could be read still counts.
    entries_.push_back({.path = prefix.substr(0, prefix.size() - 1), .problem = CUT_PROBLEM});
  }

  std::vector<Entry> take() {
    std::ranges::stable_sort(entries_, {}, &Entry::path);
    return std::move(entries_);
  }

 private:
  std::int64_t most_bytes_of(const std::string& path) const {
    return is_archive_name(path) ? each_.bytes : static_cast<std::int64_t>(MAX_SOURCE_BYTES);
  }

  void add_link(const std::string& path) {
    const bool matters = is_worth_opening(path) || !contains(path, "/");
    entries_.push_back({.path = path, .problem = matters ? LINK_PROBLEM : ""});
  }

  /// Its sources lie in it as in an archive. With none, it is a file like any other.
  void add_notebook(const std::string& path, const fs::path& contents) {
    constexpr std::size_t MAX_SOURCES = 200;
    const std::size_t before = entries_.size();
    for (const auto& [name, text] : sources_in_notebook(read_source(contents).text, Entry{path}.name())) {
      if (!may_be_source(name)) continue;
      if (entries_.size() - before == MAX_SOURCES) throw BadArchive("it holds too many files");
      entries_.push_back({path + "/" + label_of(name), store_ / std::to_string(unpacked_++)});
      write_file(entries_.back().contents, text);
    }
    if (entries_.size() == before) entries_.push_back({path});
  }

  /// `shared` is the allowance of the student's archive that this lies in, if there is one.
  void add_file(const std::string& path, const fs::path& contents, int depth, Allowance* shared) {
    const std::size_t before = entries_.size();
    try {
      if (contents.empty() || !is_worth_opening(path)) return entries_.push_back({path});
      if (std::cmp_greater(fs::file_size(contents), most_bytes_of(path)))
        throw BadArchive(fmt::format("it is larger than {} MiB", most_bytes_of(path) >> 20));
      if (is_notebook_name(path)) return add_notebook(path, contents);
      if (!is_archive_name(path)) return entries_.push_back({path, contents});
      if (depth == MAX_ARCHIVE_DEPTH) throw BadArchive("archives lie too deep within archives");
      Allowance own = each_;
      entries_.push_back({path + "/"});
      add_archive(contents, path + "/", depth + 1, shared != nullptr ? *shared : own);
      const auto is_folder = [](const Entry& entry) { return entry.path.ends_with('/'); };
      if (std::all_of(entries_.begin() + before, entries_.end(), is_folder)) throw BadArchive("it holds no file");
    } catch (const BadArchive& bad) {
      entries_.resize(before);
      entries_.push_back({.path = path, .problem = bad.what()});
    }
  }

  /// Stops just past the most that the file may hold, which is enough to refuse it.
  fs::path unpack(const ArchiveHandle& reader, const std::string& path, Allowance& left) {
    fs::path file = store_ / std::to_string(unpacked_++);
    std::ofstream out(file, std::ios::binary);
    std::vector<char> buffer(1 << 16);
    for (std::int64_t size = 0; size <= most_bytes_of(path);) {
      const la_ssize_t got = PMPP_ARCHIVE(archive_read_data)(reader.get(), buffer.data(), buffer.size());
      if (got < 0) throw BadArchive(reader.error());
      if (got == 0) break;
      spend(left.kept_bytes, got, "bytes");
      out.write(buffer.data(), got);
      size += got;
    }
    if (!out.flush()) throw_system_error("unpack into " + store_.string());
    return file;
  }

  fs::path store_;
  Allowance each_;
  std::vector<Entry> entries_;
  std::size_t unpacked_ = 0;
};

}  // namespace

std::string Entry::text() const { return read_source(contents).text; }

bool is_archive_name(const std::string& name) {
  return ends_in(name, {".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".7z", ".rar"});
}

std::vector<Entry> list_download(const fs::path& download, const fs::path& store, const fs::path& skipped,
                                 const Allowance& each) {
  if (!fs::exists(download)) throw SetupError(fmt::format("cannot read {}: there is no such file", download.string()));
  Lister lister(store, each);
  try {
    Allowance left = WHOLE_DOWNLOAD;
    fs::is_directory(download) ? lister.add_folder(download, skipped) : lister.add_archive(download, "", 0, left);
  } catch (const BadArchive& bad) {
    throw SetupError(fmt::format("cannot read {} as an archive: {}", download.string(), bad.what()));
  }
  return lister.take();
}

}  // namespace pmpp::classroom
