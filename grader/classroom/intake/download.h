/// @file
/// Lists the files in a download, which is a folder or an archive, with the archives and notebooks inside it opened.
#pragma once

#include <vector>

#include "base/files.h"

namespace pmpp::classroom {

struct Entry {
  /// UTF-8, with `/` between its parts and an inner archive as one of them. It is only ever a label: nothing is
  /// written under this name. A folder's ends in `/`.
  std::string path;
  fs::path contents{};    ///< empty unless it may be source code
  std::string problem{};  ///< why it could not be read

  std::string name() const { return path.substr(path.rfind('/') + 1); }
  /// Decoded.
  std::string text() const;
};

/// How far an archive may expand. The defaults are for one that a student handed in.
struct Allowance {
  std::int64_t entries = 50'000;
  std::int64_t bytes = std::int64_t{1} << 30;         ///< of everything in it
  std::int64_t kept_bytes = std::int64_t{128} << 20;  ///< of sources and inner archives, which are written to disk
};

inline constexpr int MAX_ARCHIVE_DEPTH = 3;

/// Sorted by path. Sources are unpacked into `store`, under numbers. Hidden files, the workbook's own folders and the
/// folder `skipped` are left out, and links are never followed. Trouble with one student's file becomes its `problem`;
/// trouble with the download itself throws SetupError.
std::vector<Entry> list_download(const fs::path& download, const fs::path& store, const fs::path& skipped = {},
                                 const Allowance& each = {});

bool is_archive_name(const std::string& name);

}  // namespace pmpp::classroom
