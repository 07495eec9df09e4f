#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "base/errors.h"
#include "base/text.h"
#include "cli/learner.h"
#include "web/server.h"

namespace pmpp::cli {

int serve_command(const ServeArguments& arguments) {
  web::Desk desk(open_catalog(), arguments.exercise, warn);
  const std::string root = desk.workspace().root;
  const web::Server server(std::move(desk), arguments.port);
  print(
      fmt::format("The workspace {} is at\n\n  {}\n\nWhoever has this address can run code as you. Ctrl-C stops it.\n",
                  printable(root), palette_for(stdout).bold(server.address())));
  if (arguments.opens_browser && isatty(STDOUT_FILENO) != 0) server.open_in_browser();
  for (;; throw_if_interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

}  // namespace pmpp::cli
