#include "report/junit.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/markup.h"
#include "report/text.h"

namespace pmpp {
namespace {

std::string test_case(const std::string& suite, const Result& result) {
  const std::string report = escaped(result_text(result, ""));
  std::string body = fmt::format("<system-out>{}</system-out>", report);
  if (result.verdict == Verdict::Fail) {
    const Finding& cause = *std::ranges::find_if(result.findings, &Finding::fails);
    body = fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", name_of(cause.kind), escaped(cause.message),
                       report);
  } else if (result.verdict == Verdict::Unsupported) {
    body = R"(<skipped message="unsupported"/>)" + body;
  }
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\" file=\"{}\">{}</testcase>\n", escaped(suite),
                     escaped(result.exercise), escaped(result.file), body);
}

}  // namespace

std::string junit_xml(const std::vector<JunitSuite>& suites) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const auto& [name, results] : suites) {
    xml += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n",
                       escaped(name), results.size(), std::ranges::count(results, Verdict::Fail, &Result::verdict),
                       std::ranges::count(results, Verdict::Unsupported, &Result::verdict));
    for (const Result& result : results) xml += test_case(name, result);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace pmpp
