file(GLOB sources CONFIGURE_DEPENDS ptx/*.cpp machine/*.cpp checks/*.cpp runtime/*.cpp)
file(GLOB instructions CONFIGURE_DEPENDS machine/instructions/*.cpp)
add_library(pmpp_emulator STATIC ${sources} ${instructions})
target_link_libraries(pmpp_emulator PUBLIC pmpp_options)
# Registers are read as any type, each operation rounds by itself, and some run in a directed rounding mode.
target_compile_options(pmpp_emulator PRIVATE -O2 -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
target_compile_options(pmpp_emulator PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
# Each has a table of the same name.
set_source_files_properties(${instructions} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What runs in the user's process is never built with a sanitizer, because the user's code is not.
add_library(pmpp_host SHARED runtime/stand_in/host.cpp)
target_link_libraries(pmpp_host PUBLIC pmpp_headers)

add_library(pmpp_stand_in SHARED runtime/stand_in/client.cpp runtime/stand_in/kernels.cpp runtime/stand_in/memory.cpp
                                 runtime/stand_in/management.cpp)
target_link_libraries(pmpp_stand_in PRIVATE pmpp_host)
target_compile_options(pmpp_stand_in PRIVATE -O1)
set_target_properties(pmpp_stand_in PROPERTIES BUILD_RPATH "$ORIGIN")
configure_file(runtime/stand_in/versioned.cpp ${PMPP_LIBRARY_DIR}/versioned.cpp COPYONLY)
