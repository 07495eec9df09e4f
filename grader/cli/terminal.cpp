#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

namespace pmpp::cli {
namespace {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb"; }

}  // namespace

Palette palette_for(std::FILE* stream) { return {is_terminal(stream) && environment("NO_COLOR").empty()}; }

void print(std::string_view text, std::FILE* stream) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void warn(const std::string& message) { print("pmpp: " + printable(message) + "\n", stderr); }

std::string fitted(const std::string& text, std::size_t used, std::FILE* stream) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || size.ws_col <= used || used + text.size() <= size.ws_col)
    return printable(text);
  return clipped(text, size.ws_col - used - 1);
}

void clear_screen() {
  if (is_terminal(stdout)) print("\x1b[H\x1b[2J");
}

Catalog open_catalog() {
  StatusLine status;
  return load_catalog([&](const std::string& name) { status.show("compiling the exercise " + name); });
}

void StatusLine::show(const std::string& text) {
  if (!is_terminal(stderr) || (text.empty() && !visible_)) return;
  // A line that wrapped could not be rubbed out.
  const std::string shown = fitted(text, 1, stderr);
  print("\r\x1b[K" + (shown.empty() ? "" : palette_for(stderr).dim(shown)), stderr);
  visible_ = !text.empty();
}

void StatusLine::show_after_cursor(const std::string& text) {
  if (!is_terminal(stderr) || (text.empty() && !visible_)) return;
  // It notes the cursor's place and stops lines from wrapping, and undoes both afterwards.
  print("\0337\x1b[?7l\x1b[K" + (text.empty() ? "" : palette_for(stderr).dim(printable(text))) + "\x1b[?7h\0338",
        stderr);
  visible_ = !text.empty();
}

}  // namespace pmpp::cli
