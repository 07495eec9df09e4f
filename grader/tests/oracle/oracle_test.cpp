// Checks each exercise's verdict on the answers of PyTorch and other libraries, which record.py writes.
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "judge/any_order.h"
#include "judge/catalog/elements.h"
#include "tests/support/selection.h"

namespace pmpp::test {
namespace {

/// Both sides work in double, so they must agree far more closely than a submission has to.
constexpr double SHARE_OF_TOLERANCE = 1e-4;

/// JSON has no infinities, so they are strings.
nlohmann::json values_of(const HostArray& array) {
  nlohmann::json values = nlohmann::json::array();
  for (Index i = 0; i < array.size; ++i) {
    const double value = load_element(array.element, array.data.get(), i);
    values.push_back(std::isinf(value) ? nlohmann::json(std::to_string(value)) : nlohmann::json(value));
  }
  return values;
}

double number_in(const nlohmann::json& value) {
  return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
}

/// A trial in which a library stands in for `solve`.
class LibraryTrial : public TrialInputs {
 public:
  /// `answers` has each output's values by the name of its parameter. If it is null, the trial ends at the call.
  LibraryTrial(const NamedExercise& exercise, const std::string& case_name, nlohmann::json answers = {})
      : TrialInputs(case_name, SEED, 0, 1), parameters_(split(exercise.parameters, ',')), answers_(std::move(answers)) {
    try {
      exercise.trial(*this);
    } catch (const Unanswered&) {
      return;
    }
    CHECK(judged_.size() == answers_.size());
  }

  /// By the names of the parameters.
  const nlohmann::json& arguments() const { return arguments_; }

 protected:
  void call(const std::vector<Argument>& arguments) override {
    for (std::size_t i = 0; i < arguments.size(); ++i) note(trim(parameters_.at(i)), arguments[i]);
    if (answers_.is_null()) throw Unanswered();
    for (auto& [id, output] : outputs_) {
      const HostArray& array = arrays()[id];
      const nlohmann::json& values = answers_.at(output.name);
      REQUIRE(std::ssize(values) == array.size);
      output.rounded.resize(array.size);
      for (Index i = 0; i < array.size; ++i)
        store_element(array.element, output.rounded.data(), i, number_in(values[i]));
    }
  }

  /// Where a result must be exact, it is the library's answer rounded to the output's type.
  void compare(int output, const std::function<Expected(Index)>& expected) override {
    const nlohmann::json& values = answers_.at(outputs_.at(output).name);
    check_each(output, [&](Index i) {
      const auto [value, tolerance] = expected(i);
      if (tolerance > 0) return std::abs(number_in(values[i]) - value) <= SHARE_OF_TOLERANCE * tolerance;
      return load_element(arrays()[output].element, written(output), i) == value;
    });
  }

  void hear(int output, const Objection& objection) override {
    check_each(output, [&](Index i) { return objection(i).empty(); });
  }

  void match(const std::vector<Field>& fields, const std::vector<Index>& cuts) override {
    std::vector<WrittenField> parts;
    for (const Field& field : fields) {
      parts.push_back({field, arrays()[field.array], {written(field.array)}});
      judged_.insert(field.array);
    }
    CHECK_FALSE(match_records(parts, cuts, *this).has_value());
  }

  const void* written(int output) override { return outputs_.at(output).rounded.data(); }

 private:
  struct Unanswered {};
  struct Output {
    std::string name;
    std::vector<std::uint64_t> rounded{};  ///< room for elements of any type
  };

  void note(const std::string& parameter, const Argument& argument) {
    const std::string name = split(parameter, ' ').back();
    if (argument.array >= 0 && !parameter.starts_with("const ")) {
      outputs_[argument.array] = {name};
    } else if (argument.array >= 0) {
      arguments_[name] = values_of(arrays()[argument.array]);
    } else if (contains(parameter, "*")) {
      arguments_[name] = nullptr;
    } else if (parameter.starts_with("float ")) {
      arguments_[name] = load_element(Element::F32, &argument.bits, 0);
    } else if (parameter.starts_with("bool ")) {
      arguments_[name] = argument.bits != 0;
    } else {
      arguments_[name] = static_cast<int>(argument.bits);
    }
  }

  void check_each(int output, const std::function<bool(Index)>& agrees) {
    const Index count = arrays()[output].counted();
    Index agreeing = 0;
    while (agreeing < count && agrees(agreeing)) ++agreeing;
    CHECK_MESSAGE(agreeing == count, outputs_.at(output).name);
    judged_.insert(output);
  }

  std::vector<std::string> parameters_;
  nlohmann::json answers_;
  nlohmann::json arguments_;
  std::map<int, Output> outputs_;
  std::set<int> judged_;
};

/// Gives record.py the arguments of the cases that it lists for each exercise, or of the required ones if it lists
/// none.
void supply_arguments(const fs::path& file) {
  const auto questions = nlohmann::json::parse(read_file(file));
  nlohmann::json calls;
  for (const auto& [name, listed] : questions.items()) {
    const NamedExercise& one = exercise(name);
    for (const std::string& case_name : listed.empty() ? one.cases.required : listed.get<std::vector<std::string>>())
      calls[name].push_back({{"case", case_name}, {"arguments", LibraryTrial(one, case_name).arguments()}});
  }
  write_file(file, calls.dump());
}

}  // namespace

TEST_CASE("expected values agree with PyTorch and other libraries") {
  if (!environment("PMPP_ORACLE_QUESTIONS").empty()) return supply_arguments(environment("PMPP_ORACLE_QUESTIONS"));
  const std::string other_folder = environment("PMPP_ORACLE_ANSWERS");
  const fs::path folder = other_folder.empty() ? test_file("oracle/answers") : fs::path(other_folder);
  for (const NamedExercise& one : chosen_exercises()) {
    const nlohmann::json calls = nlohmann::json::parse(read_file(folder / (one.name + ".json"))).at("calls");
    CHECK_MESSAGE(!calls.empty(), one.name);
    for (const nlohmann::json& call : calls) {
      const std::string case_name = call.at("case");
      CHECK_FALSE(call.at("answers").empty());
      for (const auto& opinion : call.at("answers").items()) {
        INFO(one.name, " ", case_name, ", by ", opinion.key());
        const bool same_inputs = LibraryTrial(one, case_name, opinion.value()).arguments() == call.at("arguments");
        CHECK_MESSAGE(same_inputs, "the inputs have changed: run record.py again");
      }
    }
  }
}

}  // namespace pmpp::test
