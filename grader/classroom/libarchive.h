/// @file
/// libarchive, loaded when it is first needed, so that the grader starts on a machine that lacks it.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <memory>
#include <string>

/// One of its functions, as in `PMPP_ARCHIVE(archive_read_new)()`.
#define PMPP_ARCHIVE(name) reinterpret_cast<decltype(&(name))>(::pmpp::classroom::archive_function(#name))

namespace pmpp::classroom {

/// Throws a SetupError that says what to install.
void* archive_function(const char* name);

/// An archive that is being read or written. While it lives, this thread takes file names to be UTF-8.
class ArchiveHandle {
 public:
  explicit ArchiveHandle(archive* handle);
  ArchiveHandle(const ArchiveHandle&) = delete;
  ArchiveHandle& operator=(const ArchiveHandle&) = delete;
  ~ArchiveHandle();

  archive* get() const { return handle_; }
  std::string error() const;

 private:
  archive* handle_;
  decltype(&archive_free) free_;  ///< found beforehand, since looking for it may throw
  locale_t locale_before_;
};

}  // namespace pmpp::classroom
