#include "classroom/copies/copies.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/installation.h"
#include "base/storage.h"
#include "classroom/copies/specimens.h"
#include "classroom/output/templates.h"
#include "classroom/words.h"
#include "classroom/work/entries.h"
#include "classroom/work/fingerprint.h"
#include "report/html/page.h"

namespace pmpp::classroom {
namespace {

constexpr Seconds COMPARING_LIMIT{1800};

/// The launcher installs it there.
fs::path python_with_copydetect() {
  if (const std::string named = environment("PMPP_PYTHON"); !named.empty())
    return contains(named, "/") ? fs::path(named) : find_program(named);
  const std::string data = environment("XDG_DATA_HOME");
  return fs::path(data.empty() ? environment("HOME") + "/.local/share" : data) / "pmpp/python/bin/python";
}

std::string ptx_or_none(const fs::path& file) { return fs::exists(file) && !fs::is_empty(file) ? file.string() : ""; }

Json comparison_job(const Specimens& specimens, const Journal& journal, const Catalog& catalog) {
  Json job = Json::object();
  for (const auto& [exercise, files] : specimens) {
    Json listed = Json::array();
    for (const Specimen& file : files) {
      listed.push_back({{"text", file.text}, {"ptx", ptx_or_none(file.ptx)}, {"in_class", !file.ids.empty()}});
    }
    job[exercise] = {{"given", given_code(*catalog.find(exercise))},
                     {"given_ptx", ptx_or_none(starter_ptx_file(*catalog.find(exercise), journal))},
                     {"files", listed}};
  }
  return job;
}

/// The pairs of each exercise, as compare.py describes them. They are kept until any file changes.
Json compare_specimens(const Specimens& specimens, const Journal& journal, const Catalog& catalog) {
  const fs::path script = library_folder() / "copies/compare.py";
  const std::string job = json_text(comparison_job(specimens, journal, catalog));
  const std::string digest = digest_of(digest_of(job) + read_file(script));
  const fs::path kept = journal.folder() / "copies.json";
  if (const Json before = load_entry(kept); before.contains("job") && before["job"] == digest)
    return before.at("pairs");

  const fs::path python = python_with_copydetect();
  if (!fs::exists(python)) {
    throw SetupError(
        fmt::format("it needs Python with copydetect. Run: python3 -m venv {0} && {0}/bin/pip install copydetect",
                    shell_word(python.parent_path().parent_path())));
  }
  const TemporaryFolder scratch;
  write_file(scratch.path() / "job.json", job);
  const Finished finished =
      run_command({.arguments = {python, "-B", script, scratch.path() / "job.json", scratch.path() / "pairs.json"},
                   .variables = {{"PYTHONHASHSEED", "0"}, {"OPENBLAS_NUM_THREADS", "1"}}},
                  COMPARING_LIMIT);
  if (finished.status != 0) {
    const std::vector<std::string> said = split(trim(finished.output), '\n');
    throw SetupError(finished.timed_out ? "it took too long" : said.empty() ? "its process was ended" : said.back());
  }
  Json pairs = Json::parse(read_file(scratch.path() / "pairs.json"));
  store_entry(kept, {{"job", digest}, {"pairs", pairs}});
  return pairs;
}

Json side_values(const Specimen& file, const std::set<int>& alike) {
  Json lines = Json::array();
  for (const std::string& line : split(file.text, '\n')) {
    const int number = static_cast<int>(lines.size()) + 1;
    lines.push_back({{"number", number}, {"text", line}, {"class", alike.contains(number) ? Json("alike") : Json()}});
  }
  return {{"owner", file.owner}, {"lines", lines}};
}

void add_pair(const fs::path& out, const std::string& exercise, const std::vector<Specimen>& files, const Json& found,
              ClassMarks& marks) {
  const Specimen& one = files.at(found.at("one"));
  const Specimen& other = files.at(found.at("other"));
  Likeness pair{exercise,
                one.ids,
                one.owner,
                other.owner,
                found.at("source"),
                found.at("compiled"),
                found.at("identical"),
                fmt::format("copies/{}-{}.html", exercise, marks.copies.size() + 1)};
  pair.ids.insert(pair.ids.end(), other.ids.begin(), other.ids.end());
  const Json sides = Json::array({side_values(one, found.at("lines")), side_values(other, found.at("other_lines"))});
  const Json values = {{"exercise", exercise}, {"words", likeness_text(pair)}, {"sides", sides}};
  fs::create_directories(out / "copies");
  write_file(out / pair.page, html_page(exercise + ": " + one.owner + " and " + other.owner,
                                        html::render("pair", values, html::CLASSROOM_TEMPLATES)));
  marks.copies.push_back(std::move(pair));
}

}  // namespace

std::string likeness_text(const Likeness& pair) {
  if (pair.is_identical) return "the same text";
  return fmt::format("{:.0f} % of the source", 100 * pair.source) +
         (pair.compiled > 0 ? fmt::format(", {:.0f} % as compiled", 100 * pair.compiled) : "");
}

void find_copies(const fs::path& out, const std::vector<std::string>& past, ClassMarks& marks, const Journal& journal,
                 const Catalog& catalog) {
  std::error_code absent;
  for (const fs::directory_entry& page : fs::directory_iterator(out / "copies", absent)) {
    if (page.path().extension() == ".html") fs::remove(page);
  }
  Specimens specimens = handed_in_specimens(marks, journal);
  if (specimens.empty()) return;
  for (auto& [exercise, files] : specimens) add_published_specimens(*catalog.find(exercise), journal, files);
  for (const std::string& year : past) {
    try {
      add_past_specimens(year, catalog, specimens);
    } catch (const SetupError& problem) {
      marks.remarks.push_back(fmt::format("Nothing was compared with {}: {}", year, problem.what()));
    }
  }
  try {
    const Json pairs = compare_specimens(specimens, journal, catalog);
    for (const auto& [exercise, files] : specimens) {
      for (const Json& found : pairs.at(exercise)) add_pair(out, exercise, files, found, marks);
    }
  } catch (const SetupError& problem) {
    marks.remarks.push_back(std::string("The search for copies did not run: ") + problem.what());
  }
}

}  // namespace pmpp::classroom
