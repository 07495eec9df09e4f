// Mistakes that are planted in right programs for Hopper. They are model-labelled.
#include <fcntl.h>

#include <algorithm>

#include "base/installation.h"
#include "judge/run.h"
#include "tests/support/selection.h"

namespace pmpp::test {
namespace {

struct Planted {
  const char* file;  ///< that is changed
  const char* from;
  const char* to;
  const char* says;
  const char* line;  ///< a part of one that the finding must show
  const char* program = file;
};

const std::vector<Planted> HOPPER_MISTAKES = {
    {"by_hand.cu", "    proxy_fence();\n", "", "no proxy fence follows the store", "= eight;"},
    {"with_tma.cu", "    full.await(step);\n", "", "while TMA may still be writing it", "start_load(&a_tile"},
    {"with_tma.cu", "2 * sizeof(Tile)", "3 * sizeof(Tile)", "expects 24576 bytes, and 16384 are sent",
     "arrive_and_expect(3"},
    {"pipelined.cu", "step > 0 && threadIdx.x == 0) ring.empty[(step - 1) % STAGES]",
     "threadIdx.x == 0) ring.empty[stage]", "while wgmma may still be reading it", "start_load(&ring.a"},
    {"pipelined.cu", "  await_products<0>(sums);\n", "", "sums of a wgmma are used", "store_sums(sums, c)"},
    {"exchange.cu", "  cluster.sync();  // all have read\n", "", "may exit while another still uses its own",
     "= next["},
    {"by_hand.cu", "    __syncthreads();", "", "while wgmma may still be reading it", "= eight;"},
    {"by_hand.cu", "    await_products<0>(sums);\n  }", "  }\n  await_products<0>(sums);",
     "while wgmma may still be reading it", "= eight;"},
    {"by_hand.cu", "    start_tile_product(", "    if (threadIdx.x < 64) start_tile_product(",
     "the rest of its warpgroup never commits", "await_products<0>"},
    {"with_tma.cu", "2 * sizeof(Tile)", "sizeof(Tile)", "while TMA may still be writing it", "start_load(&b_tile"},
    {"with_tma.cu", "2 * sizeof(Tile)", "SIDE * SIDE", "expects 4096 bytes, and 16384 are sent",
     "arrive_and_expect(SIDE"},
    {"with_tma.cu", "full.await(step)", "full.await(0)", "in which nothing arrives", "full.await(0)"},
    {"with_tma.cu", "full.init(1)", "full.init(WARPGROUP)", "gets 1 of the 128 arrivals", "full.init("},
    {"with_tma.cu", "full.init(1), ", "", "has not been set up", "arrive_and_expect"},
    {"with_tma.cu", "start_load(&a_tile", "start_load(&a_tile.rows[0][8]", "no multiple of 128 bytes",
     "start_load(&a_tile"},
    {"with_tma.cu", "map_of(product.a, M)", "map_of(product.a, M, 2 * SIDE)", "copies 16384 bytes at byte 0 of a_tile",
     "start_load(&a_tile"},
    {"hopper.cuh", "SWIZZLE_128 = 1", "SWIZZLE_128 = 2",
     "a swizzle of 128 bytes, and wgmma reads it with a swizzle of 64", "start_load(&a_tile", "with_tma.cu"},
    {"pipelined.cu", "await(lap - 1)", "await(lap)", "in which nothing arrives", "ring.empty[stage].await"},
    {"pipelined.cu", "step > 0 && threadIdx.x == 0", "step > 0", "in which nothing arrives", "ring.empty[stage].await"},
    {"in_pairs.cu", "empty.init(PAIR)", "empty.init(1)", "may still be", "start_load"},
    {"in_pairs.cu", "  sync_cluster();  // The other block uses", "  __syncthreads();  //", "has not been set up",
     "start_load_for_pair"},
    {"in_pairs.cu", "  sync_cluster();  // The other block may", "  //", "may exit while another still uses its empty",
     "arrive_in("},
    {"exchange.cu", "cluster.sync();  // all have loaded", "", "while a thread may still be reading it", "= next["},
    {"exchange.cu", "      ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());\n", "",
     "while TMA may still be reading it", "= next["},
    {"exchange.cu", "  arrived.arrive_and_wait();",
     "  *cluster.map_shared_rank(&passed[threadIdx.x], cluster.block_rank() ^ 1) = 1;\n  arrived.arrive_and_wait();",
     "before it knows that one has started", "^ 1) = 1"},
    {"exchange.cu", "init(&arrived, WIDTH)", "init(&arrived, WIDTH + 1)", "gets 64 of the 65 arrivals",
     "arrive_and_wait"},
};
/// An ordinary run tries so many, which have one of each kind.
constexpr std::size_t SAMPLED = 6;

RunResult run_with_change(const std::string& program, const std::string& file, const std::string& from,
                          const std::string& to) {
  const TemporaryFolder folder;
  fs::copy(workbook_folder() / "chapters/24-hopper", folder.path());
  fs::copy(test_file("hopper/exchange.cu"), folder.path());
  const std::string text = read_file(folder.path() / file);
  CHECK_MESSAGE(contains(text, from), from);
  write_file(folder.path() / file, replace_all(text, from, to));
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  return run_program(
      {.files = {folder.path() / program}, .timeout = Seconds(120), .for_hopper = true, .output = nowhere.get()});
}

}  // namespace

TEST_CASE("the programs that Hopper's mistakes are planted in are right, and have no finding") {
  on_all_cores(std::array{"exchange.cu", "by_hand.cu", "with_tma.cu", "pipelined.cu", "in_pairs.cu"},
               [](const char* file) {
                 const RunResult result = run_with_change(file, file, "main", "main");
                 INFO(file, report_of(result));
                 CHECK(result.exit_code == 0);
                 CHECK(result.findings.empty());
               });
}

TEST_CASE("a bulk store that a whole warp orders is a warning, and one that two blocks fill differently is a race") {
  const RunResult same =
      run_with_change("exchange.cu", "exchange.cu", "if (threadIdx.x == 0) {", "if (threadIdx.x < 32) {");
  CHECK_MESSAGE((same.exit_code == 0 && same.findings.size() == 1 && !same.findings[0].fails()), report_of(same));
  const RunResult other =
      run_with_change("exchange.cu", "exchange.cu", "BLOCKS + blockIdx.x)", "BLOCKS + blockIdx.x / 2)");
  CHECK_MESSAGE(contains(report_of(other), "race: two blocks use out["), report_of(other));
}

TEST_CASE("each mistake with TMA, wgmma or a cluster is named with its line") {
  on_all_cores(std::span(HOPPER_MISTAKES).first(is_thorough() ? HOPPER_MISTAKES.size() : SAMPLED),
               [](const Planted& one) {
                 const RunResult result = run_with_change(one.program, one.file, one.from, one.to);
                 const auto names_it = [&](const Finding& finding) {
                   return contains(finding.message, one.says) &&
                          std::ranges::any_of(finding.locations, [&](const Location& place) {
                            return contains(line_of(result.sources, place), one.line);
                          });
                 };
                 CHECK_MESSAGE(std::ranges::any_of(result.findings, names_it), std::string(one.from), " to ",
                               std::string(one.to), report_of(result));
               });
}

}  // namespace pmpp::test
