#include <fmt/format.h>

#include "base/text.h"
#include "cli/classroom/commands.h"
#include "cli/commands.h"
#include "cli/terminal.h"

namespace pmpp::cli {

int bundle_command(classroom::BundleOptions options) {
  const bool is_gradescope = options.platform == classroom::Autograder::Gradescope;
  if (options.out.empty()) options.out = is_gradescope ? "autograder.zip" : "prairielearn";
  const std::vector<std::string> remarks = write_bundle(options, open_catalog());
  const std::string out = shell_word(options.out);
  print(printable(
      is_gradescope
          ? fmt::format("Wrote {}. Upload it under Configure Autograder, with the Ubuntu 22.04 base image.\n", out)
          : fmt::format("Wrote {0}. Publish its image, and copy {0}/question into your course's questions:\n"
                        "  docker build -t {1} {0}/image && docker push {1}\n",
                        out, shell_word(options.image))));
  for (const std::string& remark : remarks) print(printable(remark + "\n"));
  return PASSED;
}

}  // namespace pmpp::cli
