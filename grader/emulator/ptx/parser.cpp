#include "emulator/ptx/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <tuple>

#include "emulator/ptx/operands.h"

namespace pmpp::ptx {
namespace {

std::vector<std::string> split_at_dots(std::string_view word) {
  std::vector<std::string> parts;
  while (!word.empty()) {
    const std::size_t dot = std::min(word.find('.'), word.size());
    if (dot > 0) parts.emplace_back(word.substr(0, dot));
    word.remove_prefix(std::min(dot + 1, word.size()));
  }
  return parts;
}

std::optional<Space> parse_space(std::string_view name) {
  if (name == "global") return Space::Global;
  if (name == "const") return Space::Const;
  if (name == "shared") return Space::Shared;
  if (name == "local") return Space::Local;
  if (name == "param") return Space::Param;
  return std::nullopt;
}

/// The directives before a declared name, such as `.extern .shared .align 16 .b8`.
struct Qualifiers {
  Variable variable;
  std::optional<Space> space;
  std::optional<Type> type;
  int vector = 1;
  bool is_register = false;
  bool is_pointer = false;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module parse_module() {
    while (lexer_.peek().kind != Token::Kind::End) {
      if (!parse_line_directive()) parse_top_level();
    }
    return std::move(module_);
  }

 private:
  bool at_directive() const { return lexer_.peek().text.starts_with('.'); }
  std::string name() { return std::string(lexer_.expect(Token::Kind::Word, "a name").text); }
  int small_number() { return static_cast<int>(parse_count(lexer_, INT_MAX)); }

  void skip_past(std::string_view text) {
    while (lexer_.next().text != text) {
    }
  }

  void parse_section() {
    std::string& text = module_.sections[std::string(lexer_.next().text)];
    lexer_.accept("{");
    const auto* start = lexer_.peek().text.begin();
    while (lexer_.peek().text != "}") lexer_.next();
    text.append(start, lexer_.next().text.begin());
  }

  /// The directives that declare nothing.
  bool parse_line_directive() {
    if (lexer_.accept(".version") || lexer_.accept(".address_size") || lexer_.accept(".target")) {
      do {
        lexer_.next();
      } while (lexer_.accept(","));
    } else if (lexer_.accept(".file")) {
      const int index = small_number();
      const std::string_view quoted = lexer_.expect(Token::Kind::String, "a file name").text;
      module_.files[index] = quoted.substr(1, quoted.size() - 2);
      while (lexer_.accept(",")) lexer_.next();
    } else if (lexer_.accept(".section")) {
      parse_section();
    } else if (lexer_.accept(".pragma") || lexer_.accept(".alias")) {
      skip_past(";");
    } else {
      return false;
    }
    return true;
  }

  void parse_top_level() {
    const bool external = lexer_.accept(".extern");
    while (lexer_.accept(".visible") || lexer_.accept(".weak") || lexer_.accept(".common")) {
    }
    if (lexer_.peek().text == ".entry" || lexer_.peek().text == ".func") return parse_function();
    if (at_directive()) {
      Qualifiers qualifiers = parse_qualifiers();
      qualifiers.variable.external = external;
      do {
        module_.variables.push_back(parse_variable(qualifiers));
      } while (lexer_.accept(","));
      return lexer_.expect(";");
    }
    lexer_.fail("expected a directive");
  }

  void add_qualifier(Qualifiers& qualifiers, const std::string& word) {
    if (word == "align") {
      const auto alignment = static_cast<std::uint32_t>(parse_count(lexer_, 1 << 20));
      if (!qualifiers.is_pointer) qualifiers.variable.alignment = std::max(alignment, 1U);
    } else if (word == "attribute") {
      lexer_.expect("(");
      qualifiers.variable.managed = lexer_.accept(".managed");
      skip_past(")");
    } else if (const auto space = parse_space(word)) {
      if (!qualifiers.space) qualifiers.space = space;
    } else if (const auto type = parse_type(word)) {
      qualifiers.type = type;
    } else if (word == "v2" || word == "v4") {
      qualifiers.vector = word[1] - '0';
    } else if (word == "reg") {
      qualifiers.is_register = true;
    } else if (word == "ptr") {
      qualifiers.is_pointer = true;
    } else if (word == "extern") {
      qualifiers.variable.external = true;
    } else if (word == "b128") {
      // No instruction that the machine knows can use one, so its width never matters.
      qualifiers.type = Type::B64;
    } else {
      lexer_.fail(fmt::format("unknown directive .{}", word.substr(0, 40)));
    }
  }

  Qualifiers parse_qualifiers() {
    Qualifiers qualifiers;
    while (at_directive()) {
      for (const std::string& word : split_at_dots(lexer_.next().text)) add_qualifier(qualifiers, word);
    }
    return qualifiers;
  }

  Variable parse_variable(const Qualifiers& qualifiers) {
    if (!qualifiers.type || !qualifiers.space) lexer_.fail("a variable needs a state space and a type");
    Variable variable = qualifiers.variable;
    variable.name = name();
    variable.space = *qualifiers.space;
    variable.type = *qualifiers.type;
    const int element = size_of(variable.type) * qualifiers.vector;
    variable.alignment = std::max<std::uint32_t>(variable.alignment, element);
    variable.size = element;
    while (lexer_.accept("[")) {
      variable.size *= lexer_.peek().text == "]" ? 0 : parse_count(lexer_, MAX_VARIABLE_BYTES);
      if (variable.size > MAX_VARIABLE_BYTES) lexer_.fail("a variable is larger than 2 GiB");
      lexer_.expect("]");
    }
    if (lexer_.accept("=")) parse_initials(lexer_, variable.initials);
    const std::uint64_t initialised = variable.initials.size() * size_of(variable.type);
    if (variable.size == 0) variable.size = initialised;
    if (initialised > variable.size) lexer_.fail("an initialiser is longer than its variable");
    return variable;
  }

  std::vector<Variable> parse_parameters() {
    std::vector<Variable> parameters;
    if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
    do {
      parameters.push_back(parse_variable(parse_qualifiers()));
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return parameters;
  }

  void parse_tuning_directives() {
    while (at_directive()) {
      const std::string_view directive = lexer_.next().text;
      if (directive == ".pragma") skip_past(";");
      std::uint64_t product = 1;
      for (std::size_t axis = 0; lexer_.peek().kind == Token::Kind::Number; ++axis) {
        const int number = small_number();
        if (directive == ".reqnctapercluster" && axis < function_.cluster.size()) function_.cluster[axis] = number;
        product = std::min<std::uint64_t>(product * number, INT_MAX);
        lexer_.accept(",");
      }
      if (directive == ".maxntid" || directive == ".reqntid") function_.max_threads = product;
    }
  }

  void parse_function() {
    function_ = {};
    known_positions_.clear();
    position_ = -1;
    function_.is_kernel = lexer_.next().text == ".entry";
    function_.results = parse_parameters();
    function_.name = name();
    function_.parameters = parse_parameters();
    parse_tuning_directives();
    if (lexer_.accept(";")) return;
    lexer_.expect("{");
    parse_scope(-1, 0);
    module_.functions.push_back(std::move(function_));
  }

  void parse_scope(int parent, int depth) {
    if (depth > MAX_NESTING) lexer_.fail(fmt::format("scopes nest more than {} deep", MAX_NESTING));
    const int scope = static_cast<int>(function_.scopes.size());
    function_.scopes.emplace_back().parent = parent;
    while (!lexer_.accept("}")) {
      if (lexer_.accept(";") || parse_line_directive()) continue;
      if (lexer_.accept("{")) {
        parse_scope(scope, depth + 1);
      } else if (lexer_.accept(".loc")) {
        parse_position();
      } else if (at_directive()) {
        parse_declaration(function_.scopes[scope]);
      } else {
        parse_statement(scope);
      }
    }
  }

  using Place = std::tuple<int, int, int>;

  Place parse_place() {
    const int file = small_number();
    const int line = small_number();
    return {file, line, small_number()};
  }

  int add_position(const Place& place, int inlined_at) {
    function_.positions.push_back({std::get<0>(place), std::get<1>(place), inlined_at});
    return known_positions_[place] = static_cast<int>(function_.positions.size()) - 1;
  }

  void parse_position() {
    const Place place = parse_place();
    int inlined_at = -1;
    while (lexer_.accept(",")) {
      if (lexer_.accept("inlined_at")) {
        const Place caller = parse_place();
        const auto known = known_positions_.find(caller);
        inlined_at = known != known_positions_.end() ? known->second : add_position(caller, -1);
      } else {
        lexer_.expect("function_name");
        parse_operand(lexer_);
      }
    }
    position_ = add_position(place, inlined_at);
  }

  void parse_declaration(Scope& scope) {
    const Qualifiers qualifiers = parse_qualifiers();
    do {
      if (!qualifiers.is_register) {
        const Variable variable = parse_variable(qualifiers);
        scope.variables[variable.name] = variable;
        continue;
      }
      if (!qualifiers.type) lexer_.fail("a register needs a type");
      Registers& registers = scope.registers[name()];
      registers = {.type = *qualifiers.type};
      if (lexer_.accept("<")) {
        registers.count = small_number();
        lexer_.expect(">");
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_label(Scope& scope, const std::string& label) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) return skip_past(";");
    if (!lexer_.accept(".branchtargets")) {
      scope.labels[label] = function_.statements.size();
      return;
    }
    do {
      scope.branch_tables[label].push_back(name());
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_statement(int scope) {
    Statement statement;
    statement.scope = scope;
    statement.position = position_;
    if (lexer_.accept("@")) {
      statement.guard.kind = Operand::Kind::Name;
      statement.guard.negated = lexer_.accept("!");
      statement.guard.name = name();
    }
    std::string word = name();
    if (lexer_.accept(":")) return parse_label(function_.scopes[scope], word);
    while (at_directive()) word += lexer_.next().text;
    statement.modifiers = split_at_dots(word);
    if (statement.modifiers.empty()) lexer_.fail("expected an instruction");
    statement.opcode = statement.modifiers.front();
    statement.modifiers.erase(statement.modifiers.begin());
    if (!lexer_.accept(";")) {
      do {
        statement.operands.push_back(parse_operand(lexer_));
      } while (lexer_.accept(","));
      lexer_.expect(";");
    }
    function_.statements.push_back(std::move(statement));
  }

  Lexer lexer_;
  Module module_;
  Function function_;
  std::map<Place, int> known_positions_;
  int position_ = -1;
};

}  // namespace

Module parse(std::string_view text) {
  if (text.size() > MAX_TEXT_BYTES) throw SyntaxError("the PTX is larger than 256 MiB");
  return Parser(text).parse_module();
}

}  // namespace pmpp::ptx
