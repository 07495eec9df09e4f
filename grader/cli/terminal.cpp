#include "cli/terminal.h"

#include <unistd.h>

#include "judge/system/files.h"
#include "judge/system/text.h"

namespace pmpp::cli {
namespace {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb"; }

}  // namespace

Palette palette_for(std::FILE* stream) { return {is_terminal(stream) && environment("NO_COLOR").empty()}; }

void print(std::string_view text, std::FILE* stream) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

std::string program_name() {
  const std::string launcher = environment("PMPP_LAUNCHER");
  return launcher.empty() ? "pmpp" : shell_word(launcher);
}

void StatusLine::show(const std::string& text) {
  if (!is_terminal(stderr) || (text.empty() && !visible_)) return;
  print("\r\x1b[K" + palette_for(stderr).dim(printable(text)), stderr);
  visible_ = !text.empty();
}

}  // namespace pmpp::cli
