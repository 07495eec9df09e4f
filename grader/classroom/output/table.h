/// @file
/// The tables of the class's pages.
#pragma once

#include <string>
#include <vector>

#include "report/markup.h"

namespace pmpp::classroom {

inline std::string text_cell(const std::string& text) { return "<td>" + escaped(text) + "</td>"; }
inline std::string number_cell(const std::string& text) { return "<td class=number>" + escaped(text) + "</td>"; }

/// Each row is its cells' HTML. A heading that starts with `#` stands over numbers.
inline std::string html_table(const std::vector<std::string>& headings, const std::vector<std::string>& rows) {
  std::string html = "<div class=scroll><table><tr>";
  for (const std::string& heading : headings)
    html += (heading.starts_with('#') ? "<th class=number>" + escaped(heading.substr(1)) : "<th>" + escaped(heading)) +
            "</th>";
  for (const std::string& row : rows) html += "</tr>\n<tr>" + row;
  return html + "</tr></table></div>\n";
}

}  // namespace pmpp::classroom
