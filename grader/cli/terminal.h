/// @file
/// Writing to the terminal.
#pragma once

#include <cstdio>

#include "base/installation.h"
#include "judge/catalog/loading.h"
#include "report/text.h"

namespace pmpp::cli {

/// Coloured if the stream is a terminal and NO_COLOR is not set.
Palette palette_for(std::FILE* stream);

void print(std::string_view text, std::FILE* stream = stdout);

/// A line on standard error about something that does not stop the command.
void warn(const std::string& message);

/// Cuts plain text short so that it fits a terminal's line after `used` columns. Elsewhere it stays whole.
std::string fitted(const std::string& text, std::size_t used, std::FILE* stream);

/// Does nothing unless standard output is a terminal.
void clear_screen();

/// The exercises, with a status line while any private one is compiled.
Catalog open_catalog();

/// One line on standard error that says what is being done. It shows only on a terminal, and leaves no trace.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { show(""); }
  void show(const std::string& text);
  /// The same, but it spares what another program has printed on this line.
  void show_after_cursor(const std::string& text);

 private:
  bool visible_ = false;
};

}  // namespace pmpp::cli
