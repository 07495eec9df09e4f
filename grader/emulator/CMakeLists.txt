file(GLOB sources CONFIGURE_DEPENDS *.cpp ptx/*.cpp machine/*.cpp checks/*.cpp driver/*.cpp)
file(GLOB instructions CONFIGURE_DEPENDS machine/instructions/*.cpp)
add_library(pmpp_emulator STATIC ${sources} ${instructions})
target_link_libraries(pmpp_emulator PUBLIC room_emulator pmpp_protocol)
# Registers are read as any type, each operation rounds by itself, and some run in a directed rounding mode.
target_compile_options(pmpp_emulator PRIVATE -O2 -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
# A loop over lanes should become a few whole vectors, and never a `memcpy`, which moves them in halves.
set(lane_loops -fvect-cost-model=dynamic -fpeel-loops -fno-tree-loop-distribute-patterns)
target_compile_options(pmpp_emulator PRIVATE -fno-plt "$<$<CXX_COMPILER_ID:GNU>:${lane_loops};-fno-devirtualize-speculatively>")
# Each has a table of the same name.
set_source_files_properties(${instructions} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
