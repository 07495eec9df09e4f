#include "classroom/gradebook/sheet.h"

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

std::string unquoted(const std::string& cell) {
  const std::string text = trim(cell);
  const bool is_quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
  return is_quoted ? trim(replace_all(text.substr(1, text.size() - 2), "\"\"", "\"")) : text;
}

}  // namespace

Sheet::Sheet(const std::string& bytes, char separator)
    : encoding_(bytes), text_(encoding_.narrowed(bytes)), separator_(separator) {
  for (std::size_t at = text_.starts_with(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.size() : 0; at < text_.size();) {
    rows_.emplace_back();
    spans_.emplace_back();
    char ending = 0;
    do {
      const std::size_t end = end_of_cell(at);
      rows_.back().push_back(unquoted(decode_text(text_.substr(at, end - at))));
      spans_.back().push_back({at, end});
      ending = text_[end];
      at = end + 1;
    } while (ending == separator_);
    if (ending == '\r' && text_[at] == '\n') ++at;
  }
}

std::size_t Sheet::end_of_cell(std::size_t begin) const {
  while (text_[begin] == ' ') ++begin;
  const bool is_quoted = text_[begin] == '"';
  bool within = false;
  for (std::size_t at = begin; at < text_.size(); ++at) {
    const char c = text_[at];
    if (is_quoted && c == '"') within = !within;
    if (!within && (c == separator_ || c == '\n' || c == '\r')) return at;
  }
  if (within) throw SetupError("a quote in row " + std::to_string(rows_.size()) + " is never closed");
  return text_.size();
}

std::string Sheet::cell(std::size_t row, std::size_t column) const {
  return column < rows_[row].size() ? rows_[row][column] : "";
}

void Sheet::replace(std::size_t row, std::size_t column, const std::string& ascii) {
  const std::vector<Span>& spans = spans_[row];
  const bool exists = column < spans.size();
  const Span span = exists ? spans[column] : Span{spans.back().end, spans.back().end};
  const bool needs_quotes = contains(ascii, {&separator_, 1}) || text_[span.begin] == '"';
  edits_[span] =
      std::string(exists ? 0 : column + 1 - spans.size(), separator_) + (needs_quotes ? '"' + ascii + '"' : ascii);
}

std::string Sheet::bytes() const {
  std::string edited;
  std::size_t done = 0;
  for (const auto& [span, text] : edits_) {
    edited += text_.substr(done, span.begin - done) + text;
    done = span.end;
  }
  return encoding_.restored(edited + text_.substr(done));
}

HeadedSheet read_headed_sheet(const fs::path& file, const std::function<bool(const Row&)>& is_header,
                              const std::string& wanted) {
  constexpr std::uintmax_t MAX_BYTES = 16 << 20;
  const std::string bytes = read_file(file, MAX_BYTES);
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf"))
    throw SetupError(file.string() + ": this is a workbook or a zip. Save it as CSV");
  std::string problem = wanted;
  for (const char separator : {',', ';', '\t'}) {
    try {
      Sheet sheet(bytes, separator);
      for (std::size_t row = 0; row < sheet.rows().size(); ++row) {
        Row header = sheet.rows()[row];
        for (std::string& cell : header) cell = folded(cell);
        if (is_header(header)) return {std::move(sheet), row};
      }
    } catch (const SetupError& unreadable) {
      problem = unreadable.what();
    }
  }
  throw SetupError(file.string() + ": " + problem);
}

std::string unguarded(const std::string& cell) {
  return cell.size() > 2 && cell[0] == '\'' && contains("=+-@", cell.substr(1, 1)) ? cell.substr(1) : cell;
}

std::string marked_for_excel(std::string bytes) {
  const bool is_ascii = std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; });
  if (!is_ascii && !bytes.starts_with(BYTE_ORDER_MARK) && !contains(bytes, {"\0", 1}) && valid_utf8(bytes) == bytes)
    bytes.insert(0, BYTE_ORDER_MARK);
  return bytes;
}

std::string csv_line(const Row& cells, char separator) {
  std::string line;
  for (const std::string& cell : cells) {
    std::string text = trim(printable(cell));
    if (text.size() > 1 && contains("=+-@", text.substr(0, 1)) &&
        !(contains("+-", text.substr(0, 1)) && number_in(text.substr(1))))
      text.insert(0, "'");
    // A spreadsheet in another language splits at semicolons.
    if (text.find_first_of(",;\"\n\t") != std::string::npos) text = '"' + replace_all(text, "\"", "\"\"") + '"';
    line += std::string(&cell == cells.data() ? 0 : 1, separator) + text;
  }
  return line + "\r\n";
}

}  // namespace pmpp::classroom
