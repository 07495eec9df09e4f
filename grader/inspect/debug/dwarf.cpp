#include "inspect/debug/dwarf.h"

#include <cstdlib>

#include "emulator/ptx/lexer.h"

namespace pmpp::inspect::dwarf {
namespace {

struct NotUnderstood {};

/// Bytes, of which some stand for a symbol plus the number that they hold.
struct Section {
  std::vector<u8> bytes;
  std::map<u64, std::string> symbols;
};

Section assemble(const ptx::Module& module, const std::string& name) {
  Section section;
  if (!module.sections.contains(name)) return section;
  ptx::Lexer lexer(module.sections.at(name));
  int width = 1;
  while (lexer.peek().kind != ptx::Token::Kind::End) {
    ptx::Token token = lexer.next();
    if (token.text == ",") continue;
    if (token.text == ".b8" || token.text == ".b16" || token.text == ".b32" || token.text == ".b64") {
      width = token.text == ".b8" ? 1 : token.text == ".b16" ? 2 : token.text == ".b32" ? 4 : 8;
      continue;
    }
    if (token.kind == ptx::Token::Kind::Word) {
      section.symbols[section.bytes.size()] = token.text;
      token.text = lexer.accept("+") ? lexer.next().text : "0";
    }
    if (token.text == "-") token = lexer.next();
    const u64 number = std::strtoull(std::string(token.text).c_str(), nullptr, 0);
    for (int byte = 0; byte < width; ++byte) section.bytes.push_back(static_cast<u8>(number >> 8 * byte));
  }
  return section;
}

struct Cursor {
  const Section& section;
  u64 at = 0;

  bool is_at_end() const { return at >= section.bytes.size(); }

  u64 fixed(int bytes) {
    u64 number = 0;
    for (int byte = 0; byte < bytes; ++byte) {
      if (is_at_end()) throw NotUnderstood();
      number |= u64{section.bytes[at++]} << 8 * byte;
    }
    return number;
  }

  u64 leb128() {
    u64 number = 0;
    for (u64 shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = fixed(1);
      if (shift < 64) number |= (byte & 0x7f) << shift;
    }
    return number;
  }

  Value symbolic(int bytes) {
    const auto symbol = section.symbols.find(at);
    return {fixed(bytes), symbol != section.symbols.end() ? symbol->second : ""};
  }

  std::string text() {
    std::string characters;
    while (const u64 character = fixed(1)) characters += static_cast<char>(character);
    return characters;
  }

  /// An expression of so many bytes.
  Place place(u64 bytes) {
    constexpr u64 ADDRESS = 0x03, PLUS = 0x23, REGISTER = 0x90;
    if (bytes > section.bytes.size() - at) throw NotUnderstood();
    const u64 end = at + bytes;
    Place found;
    while (at < end) {
      const u64 operation = fixed(1);
      if (operation == ADDRESS) {
        found.symbol = symbolic(8).text;
      } else if (operation == PLUS) {
        found.offset += leb128();
      } else if (operation == REGISTER) {
        // A register's number spells its name.
        for (u64 name = leb128(); name != 0; name >>= 8) found.reg.insert(0, 1, static_cast<char>(name));
      } else {
        found = {};
        break;
      }
    }
    at = end;
    return found;
  }
};

struct Abbreviation {
  u64 tag = 0;
  bool has_children = false;
  std::vector<std::pair<u64, u64>> forms{};  ///< by attribute
};

std::map<u64, Abbreviation> read_abbreviations(Cursor cursor) {
  std::map<u64, Abbreviation> table;
  while (const u64 code = cursor.leb128()) {
    Abbreviation& row = table[code] = {cursor.leb128(), cursor.fixed(1) != 0};
    for (std::pair<u64, u64> form; (form = {cursor.leb128(), cursor.leb128()}).first != 0;) row.forms.push_back(form);
  }
  return table;
}

std::vector<Stay> read_stays(Cursor cursor) {
  std::vector<Stay> stays;
  for (;;) {
    Stay stay{cursor.symbolic(8).text, cursor.symbolic(8).text, {}};
    if (stay.from.empty()) return stays;
    stay.place = cursor.place(cursor.fixed(2));
    stays.push_back(std::move(stay));
  }
}

/// The cases are DWARF's numbers for its forms.
Value read_value(Cursor& cursor, u64 form, u64 unit) {
  switch (form) {
    case 0x01:
    case 0x07: return cursor.symbolic(8);
    case 0x06:
    case 0x0e:
    case 0x17: return cursor.symbolic(4);
    case 0x05: return {cursor.fixed(2)};
    case 0x0b:
    case 0x0c: return {cursor.fixed(1)};
    case 0x0d:
    case 0x0f: return {cursor.leb128()};
    case 0x19: return {1};
    case 0x08: return {.text = cursor.text()};
    case 0x0a: return {.place = cursor.place(cursor.fixed(1))};
    case 0x03: return {.place = cursor.place(cursor.fixed(2))};
    case 0x04: return {.place = cursor.place(cursor.fixed(4))};
    case 0x09:
    case 0x18: return {.place = cursor.place(cursor.leb128())};
    case 0x10: return {cursor.fixed(8)};
    case 0x13: return {unit + cursor.fixed(4)};
    default: throw NotUnderstood();
  }
}

void read_unit(Cursor& cursor, const Section& abbreviations, const Section& locations, Entries& entries) {
  const u64 unit = cursor.at;
  const u64 end = unit + 4 + cursor.fixed(4);
  if (cursor.fixed(2) > 4) throw NotUnderstood();
  const std::map<u64, Abbreviation> table = read_abbreviations({abbreviations, cursor.fixed(4)});
  cursor.fixed(1);
  std::vector<Entry*> parents;
  while (cursor.at < end) {
    const u64 offset = cursor.at;
    const u64 code = cursor.leb128();
    if (code == 0) {
      if (!parents.empty()) parents.pop_back();
      continue;
    }
    if (!table.contains(code)) throw NotUnderstood();
    const Abbreviation& row = table.at(code);
    Entry& entry = entries[offset] = {.tag = row.tag, .parent = parents.empty() ? nullptr : parents.back()};
    if (!parents.empty()) parents.back()->children.push_back(&entry);
    if (row.has_children) parents.push_back(&entry);
    for (const auto& [attribute, form] : row.forms) {
      Value& value = entry.values[attribute] = read_value(cursor, form, unit);
      if (attribute == LOCATION && value.text == ".debug_loc") value.stays = read_stays({locations, value.number});
    }
  }
}

}  // namespace

Entries read_entries(const ptx::Module& module) {
  Entries entries;
  try {
    const Section info = assemble(module, ".debug_info");
    const Section abbreviations = assemble(module, ".debug_abbrev");
    const Section locations = assemble(module, ".debug_loc");
    for (Cursor cursor{info}; !cursor.is_at_end();) read_unit(cursor, abbreviations, locations, entries);
  } catch (const NotUnderstood&) {
    return entries;
  } catch (const ptx::SyntaxError&) {
    return entries;
  }
  return entries;
}

}  // namespace pmpp::inspect::dwarf
