#include "classroom/rubric.h"

#include <fmt/format.h>

// toml++ asserts on a table's name that starts with a stray character, just before it would report that as an error.
// Without NDEBUG it uses this in place of each assertion, and so neither aborts nor assumes it.
#define TOML_ASSERT(condition) static_cast<void>(0)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "classroom/hand/columns.h"
#include "classroom/prediction.h"
#include "classroom/words.h"
#include "course/targets.h"

namespace pmpp::classroom {
namespace {

constexpr std::uintmax_t MAX_RUBRIC_BYTES = 1 << 20;
/// toml++ follows each part of a dotted key by recursion.
constexpr int MAX_DOTS_IN_A_LINE = 500;
constexpr double MAX_FIGURE = 1e6;
/// What fails must stay clearly below what passes.
constexpr double MAX_NEAR_MISS = 0.9;

std::string place_of(const toml::source_region& source) {
  return fmt::format("{}:{}", source.path ? *source.path : "", source.begin.line);
}

[[noreturn]] void reject(const toml::node& node, const std::string& message) {
  throw SetupError(place_of(node.source()) + ": " + message);
}

double figure_of(const toml::node& node, std::string_view key, double most = MAX_FIGURE) {
  const double value = node.is_number() ? node.value_or(-1.0) : -1;
  if (!(value >= 0 && value <= most))
    reject(node, fmt::format("{} must be a number from 0 to {}, such as 0.5, with no quotes", key, most));
  return value;
}

std::string text_of(const toml::node& node, std::string_view key) {
  if (!node.is_string()) reject(node, fmt::format("{} must be text in quotes", key));
  return node.as_string()->get();
}

/// Reads the keys of one table, and then rejects any that nobody asked for.
class Keys {
 public:
  Keys(const toml::node& node, std::string_view name) : table_(node.as_table()) {
    if (table_ == nullptr) reject(node, fmt::format("{} must be a table", name));
  }

  const toml::node* find(const char* key) {
    known_.insert(key);
    return table_->get(key);
  }
  template <class Number>
  void number(const char* key, Number& value, double most = MAX_FIGURE) {
    if (const toml::node* node = find(key)) value = figure_of(*node, key, most);
  }
  template <class Flag>
  void flag(const char* key, Flag& value) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    if (!node->is_boolean()) reject(*node, fmt::format("{} must be true or false", key));
    value = node->as_boolean()->get();
  }
  void text(const char* key, std::string& value) {
    if (const toml::node* node = find(key)) value = text_of(*node, key);
  }
  void time(const char* key, std::optional<Time>& value) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    const std::optional<toml::date_time> when = node->value_exact<toml::date_time>();
    if (!when || when->offset) {
      reject(*node, fmt::format("{} must be a date and time as the platform shows it, with no quotes and no time "
                                "zone, such as 2026-03-01T23:59:00",
                                key));
    }
    value = time_at(when->date.year, when->date.month, when->date.day, when->time.hour, when->time.minute,
                    when->time.second);
  }
  /// The entries of an inner table, which may be absent.
  const toml::table& entries(const char* key) {
    static const toml::table NONE;
    const toml::node* node = find(key);
    return node != nullptr ? *Keys(*node, key).table_ : NONE;
  }
  void finish() const {
    std::string list;
    for (const std::string& key : known_) list += (list.empty() ? "" : ", ") + key;
    for (const auto& [key, node] : *table_) {
      if (!known_.contains(std::string(key.str())))
        reject(node, fmt::format("there is no setting called {} here. These are known: {}", key.str(), list));
    }
  }

 private:
  const toml::table* table_;
  std::set<std::string> known_;
};

std::string exercise_at(const toml::node& node, std::string_view name, const Catalog& catalog) {
  try {
    return exercise_named(catalog, std::string(name)).name;
  } catch (const SetupError& unknown) {
    reject(node, unknown.what());
  }
}

/// An exercise that sets one kind of partial credit does not inherit the other.
void read_partial_credit(Keys& keys, Scheme& scheme) {
  const toml::node* by_cases = keys.find("partial_credit");
  const toml::node* by_output = keys.find("near_miss");
  if (by_cases != nullptr && by_output != nullptr) reject(*by_output, "give near_miss or partial_credit, not both");
  if (by_cases != nullptr || by_output != nullptr) scheme.partial_credit = scheme.near_miss = 0;
  keys.number("partial_credit", scheme.partial_credit, 1);
  keys.number("near_miss", scheme.near_miss, MAX_NEAR_MISS);
}

void read_speed_bands(Keys& keys, Scheme& scheme) {
  const toml::node* target = keys.find("speed_target");
  if (target != nullptr && !scheme.speed_gpu.empty())
    reject(*target, "speed_target is for measured times. With speed_gpu, use speed_bands");
  const toml::node* node = keys.find("speed_bands");
  if (node == nullptr) return;
  if (scheme.speed_gpu.empty())
    reject(*node, "speed_bands are for predicted times. Add speed_gpu = \"h100\" at the top");
  if (!node->is_array() || node->as_array()->empty()) reject(*node, "speed_bands must be a list such as [2, 4, 8]");
  scheme.speed_bands.clear();
  for (const toml::node& edge : *node->as_array()) {
    const double before = scheme.speed_bands.empty() ? 1 : scheme.speed_bands.back();
    if (scheme.speed_bands.emplace_back(figure_of(edge, "each band")) <= before * PREDICTION_ERROR) {
      reject(edge, fmt::format("a prediction may be off by {0} times, so each band must be more than {0} times the one "
                               "before, and the first more than {0}",
                               PREDICTION_ERROR));
    }
  }
}

void read_speed_gpu(Keys& keys, Scheme& scheme) {
  const toml::node* node = keys.find("speed_gpu");
  if (node == nullptr) return;
  scheme.speed_gpu = folded(text_of(*node, "speed_gpu"));
  try {
    shipped_gpu(scheme.speed_gpu);
  } catch (const SetupError& unknown) {
    reject(*node, unknown.what());
  }
}

void read_criteria(Keys& keys, Rubric& rubric) {
  std::multimap<toml::source_position, Criterion> in_order;
  std::set<std::string> taken;
  for (const char* heading : HAND_COLUMNS) taken.insert(folded(heading));
  for (const auto& [key, node] : keys.entries("criteria")) {
    const std::string name = trim(key.str());
    if (name.empty() || !taken.insert(folded(name)).second)
      reject(node, fmt::format("\"{}\" cannot head a column of its own. Give this criterion another name", name));
    in_order.emplace(node.source().begin, Criterion{name, figure_of(node, name), place_of(node.source())});
  }
  for (const auto& [position, criterion] : in_order) rubric.criteria.push_back(criterion);
}

void read_points(Keys& keys, Scheme& scheme) {
  keys.number("correctness", scheme.correctness);
  keys.number("goals", scheme.goals);
  read_partial_credit(keys, scheme);
  read_speed_bands(keys, scheme);
  keys.number("speed", scheme.speed);
  keys.number("speed_target", scheme.speed_target, 1);
  if (const toml::node* speed = keys.find("speed")) scheme.speed_place = place_of(speed->source());
  if (scheme.speed_target == 0) reject(*keys.find("speed_target"), "speed_target must be above 0");
  for (const char* key : {"correctness", "goals", "speed"}) {
    if (scheme.points() == 0 && keys.find(key) != nullptr) reject(*keys.find(key), "there are no points to earn");
  }
  keys.flag("libraries", scheme.libraries);
}

std::string benchmark_shape_at(const toml::node& node, const NamedExercise& exercise) {
  std::string shape = replace_all(text_of(node, "speed_case"), " ", "");
  if (std::ranges::count(exercise.cases.benchmark, shape) > 0) return shape;
  std::string list;
  for (const std::string& known : exercise.cases.benchmark) list += "\n  " + known;
  reject(node, fmt::format("speed_case must be one of the benchmark shapes of {}:{}", exercise.name, list));
}

void add_scheme(Rubric& rubric, const std::string& exercise, const toml::node& node, const Catalog& catalog) {
  if (std::ranges::count(rubric.exercises, exercise, &Scheme::exercise) > 0)
    reject(node, exercise + " is listed twice");
  rubric.add(exercise);
  Scheme& scheme = rubric.exercises.back();
  if (node.is_table()) {
    Keys keys(node, exercise);
    keys.number("weight", scheme.weight);
    read_points(keys, scheme);
    if (const toml::node* shape = keys.find("speed_case"))
      scheme.speed_case = benchmark_shape_at(*shape, *catalog.find(exercise));
    keys.finish();
  } else if (!node.is_string() || folded(node.as_string()->get()) != exercise) {
    scheme.weight = figure_of(node, "the weight of " + exercise);
  }
}

void read_exercises(Keys& keys, Rubric& rubric, const Catalog& catalog) {
  const toml::node* node = keys.find("exercises");
  if (node == nullptr) return;
  if (const toml::array* names = node->as_array()) {
    for (const toml::node& name : *names)
      add_scheme(rubric, exercise_at(name, text_of(name, "each exercise"), catalog), name, catalog);
  } else {
    for (const auto& [name, entry] : keys.entries("exercises"))
      add_scheme(rubric, exercise_at(entry, name, catalog), entry, catalog);
  }
  if (std::ranges::none_of(rubric.exercises, [](const Scheme& one) { return one.weight > 0; }))
    reject(*node, "at least one exercise needs a weight above 0");
  std::ranges::sort(rubric.exercises, {}, [&](const Scheme& one) { return catalog.find(one.exercise); });
}

LatePolicy read_late(const toml::node& node) {
  Keys keys(node, "late");
  LatePolicy late{.place = place_of(node.source())};
  keys.number("penalty", late.penalty, 1);
  keys.number("limit", late.limit, 1);
  keys.number("grace_minutes", late.grace_minutes);
  keys.time("due", late.due);
  keys.finish();
  if (keys.find("penalty") == nullptr) reject(node, "[late] needs a penalty, such as penalty = 0.1");
  return late;
}

StudentRule read_student(std::string_view student, const toml::node& node, const Rubric& rubric,
                         const Catalog& catalog) {
  Keys keys(node, "a student's entry");
  StudentRule rule{std::string(student), place_of(node.source())};
  keys.number("extension_days", rule.extension_days);
  keys.time("handed_in", rule.handed_in);
  keys.number("mark", rule.mark);
  keys.flag("extra_credit", rule.extra_credit);
  keys.text("note", rule.note);
  const auto assigned = [&](const toml::node& entry, std::string_view name) {
    std::string exercise = exercise_at(entry, name, catalog);
    if (!rubric.exercises.empty() && std::ranges::count(rubric.exercises, exercise, &Scheme::exercise) == 0)
      reject(entry, exercise + " is not one of this rubric's exercises");
    return exercise;
  };
  for (const auto& [name, entry] : keys.entries("shares"))
    rule.shares[assigned(entry, name)] = figure_of(entry, name, 1);
  for (const auto& [name, entry] : keys.entries("files")) rule.files[assigned(entry, name)] = text_of(entry, name);
  keys.finish();
  return rule;
}

toml::table parse_toml(const std::string& text, const std::string& name) {
  const std::vector<std::string> lines = split(text, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (std::ranges::count(lines[i], '.') > MAX_DOTS_IN_A_LINE)
      throw SetupError(fmt::format("{}:{}: a line may hold {} dots at most", name, i + 1, MAX_DOTS_IN_A_LINE));
  }
  try {
    return toml::parse(text, name);
  } catch (const toml::parse_error& error) {
    const std::size_t number = error.source().begin.line;
    const std::string line = number >= 1 && number <= lines.size() ? lines[number - 1].substr(0, 200) : "";
    const bool has_decimal_comma = contains(line, ",") && number_in(line.substr(line.find('=') + 1));
    throw SetupError(fmt::format("{}:{}: {}\n  {}{}", name, number, error.description(), line,
                                 has_decimal_comma     ? "\nWrite decimals with a point, as in 0.5."
                                 : contains(line, "“") ? "\nUse straight quotes."
                                                       : ""));
  }
}

}  // namespace

std::set<std::string> Rubric::exercise_names() const {
  std::set<std::string> names;
  for (const Scheme& scheme : exercises) names.insert(scheme.exercise);
  return names;
}

double Rubric::points_for_exercises() const {
  double left = *total;
  for (const Criterion& criterion : criteria) {
    left -= criterion.points;
    if (left > 0) continue;
    throw SetupError(fmt::format("{}: the criteria are part of the total of {}, and leave nothing for the exercises",
                                 criterion.place, mark_text(*total)));
  }
  return left;
}

Rubric parse_rubric(const std::string& text, const std::string& name, const Catalog& catalog) {
  const toml::table table = parse_toml(text, name);
  Keys keys(table, name);
  if (const toml::node* format = keys.find("format"); format != nullptr && format->value<int>() != RUBRIC_FORMAT)
    reject(*format,
           fmt::format("this version of pmpp reads rubrics of format {0}, written as format = {0}", RUBRIC_FORMAT));
  Rubric rubric;
  keys.text("title", rubric.title);
  keys.number("total", rubric.total);
  if (rubric.total == 0) reject(*keys.find("total"), "total must be above 0");
  keys.flag("zero_if_absent", rubric.zero_if_absent);
  keys.flag("extra_credit", rubric.extra_credit);
  keys.text("workbook_url", rubric.workbook_url);
  if (const std::string& url = rubric.workbook_url;
      !url.empty() && !url.starts_with("https://") && !url.starts_with("http://"))
    reject(*keys.find("workbook_url"), "workbook_url must start with https://");
  read_speed_gpu(keys, rubric.usual);
  read_points(keys, rubric.usual);
  read_criteria(keys, rubric);
  read_exercises(keys, rubric, catalog);
  if (const toml::node* late = keys.find("late")) rubric.late = read_late(*late);
  for (const auto& [student, node] : keys.entries("students"))
    rubric.students.push_back(read_student(student, node, rubric, catalog));
  keys.finish();
  return rubric;
}

std::string excess_of(const StudentRule& rule, double total) {
  if (rule.mark <= total || rule.extra_credit) return "";
  return fmt::format("{}: the mark {} is above the total of {}. Correct it, or add extra_credit = true", rule.place,
                     mark_text(*rule.mark), mark_text(total));
}

Rubric read_rubric(const fs::path& file, const Catalog& catalog) {
  if (file.empty()) return {};
  const std::string text = decode_text(read_file(file, MAX_RUBRIC_BYTES));
  // It is more likely a save that failed than a wish for every default, and the marks would differ in silence.
  if (trim(text).empty()) throw SetupError(file.string() + " is empty. For the usual marking, leave --rubric out");
  return parse_rubric(text, file, catalog);
}

}  // namespace pmpp::classroom
