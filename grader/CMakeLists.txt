add_library(pmpp_headers INTERFACE)
target_include_directories(pmpp_headers INTERFACE . exercises/include)
target_include_directories(pmpp_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

add_library(pmpp_options INTERFACE)
target_link_libraries(pmpp_options INTERFACE pmpp_headers fmt::fmt Threads::Threads)
target_compile_definitions(pmpp_options INTERFACE PMPP_VERSION="${PROJECT_VERSION}")
if(PMPP_FUZZ)
  target_compile_options(pmpp_options INTERFACE -fsanitize=fuzzer-no-link)
endif()
if(PMPP_SANITIZE OR PMPP_FUZZ)
  target_compile_options(pmpp_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  target_link_options(pmpp_options INTERFACE -fsanitize=address,undefined)
endif()

# A copy of fmt lies beside the grader, which then needs nothing but a CUDA toolkit wherever it is taken.
get_target_property(fmt_library fmt::fmt LOCATION)
get_filename_component(fmt_folder ${fmt_library} DIRECTORY)
file(GLOB fmt_files ${fmt_folder}/libfmt.so.*)
file(COPY ${fmt_files} DESTINATION ${PMPP_LIBRARY_DIR})

add_subdirectory(emulator)
add_subdirectory(exercises)

file(GLOB sources CONFIGURE_DEPENDS runner/*.cpp)
add_executable(pmpp-runner ${sources})
target_link_libraries(pmpp-runner PRIVATE pmpp_host ${CMAKE_DL_LIBS})
set_target_properties(pmpp-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PMPP_LIBRARY_DIR} BUILD_RPATH "$ORIGIN")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS judge/*.cpp)
add_library(pmpp_judge STATIC ${sources})
target_link_libraries(pmpp_judge PUBLIC pmpp_emulator)
set_property(SOURCE judge/installation.cpp PROPERTY COMPILE_DEFINITIONS PMPP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
include(judge/workspace/workspace.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS report/*.cpp)
add_library(pmpp_report STATIC ${sources})
target_link_libraries(pmpp_report PUBLIC pmpp_judge nlohmann_json::nlohmann_json)

add_subdirectory(classroom)

# A program that grades: it lends the exercises their functions, and needs the runner and the stand-in beside it.
function(pmpp_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pmpp_classroom pmpp_exercises)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  add_dependencies(${name} pmpp-runner pmpp_stand_in pmpp_modules)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
pmpp_add_program(pmpp ${sources})
target_link_libraries(pmpp PRIVATE CLI11::CLI11)

# Time is spent in the emulator and the exercises. The rest is built for a short first build.
target_compile_options(pmpp_judge PRIVATE -O1)
target_compile_options(pmpp-runner PRIVATE -O1)
target_compile_options(pmpp_report PRIVATE -O0)
target_compile_options(pmpp PRIVATE -O0)

add_subdirectory(tests)
add_subdirectory(packaging)
