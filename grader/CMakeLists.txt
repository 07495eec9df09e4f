# The rooms, lowest first. A room's include path holds links to itself and to the rooms below it, and to nothing else,
# so an include that points upwards does not compile.
set(PMPP_ROOMS base protocol runner gpu emulator inspect timing exercises judge report course classroom web cli tests)
set(below "")
foreach(room ${PMPP_ROOMS})
  set(view ${CMAKE_CURRENT_BINARY_DIR}/rooms/${room})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${room} ${view}/${room} SYMBOLIC)
  add_library(room_${room} INTERFACE)
  target_include_directories(room_${room} INTERFACE ${view})
  target_link_libraries(room_${room} INTERFACE ${below})
  set(below room_${room})
endforeach()
target_include_directories(room_protocol SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
find_file(PMPP_DRIVER_TYPES driver_types.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(STRINGS ${PMPP_DRIVER_TYPES} errors REGEX "^ +cuda(Success|Error[A-Za-z0-9]+) += ")
list(TRANSFORM errors REPLACE "^ +([A-Za-z0-9]+).*" "{\\1, \"\\1\"},")
list(JOIN errors "\n" errors)
file(CONFIGURE OUTPUT rooms/protocol/error_names.inc CONTENT "${errors}\n")
target_include_directories(room_exercises INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/exercises/include)

add_library(pmpp_options INTERFACE)
target_link_libraries(pmpp_options INTERFACE fmt::fmt Threads::Threads)
target_compile_definitions(pmpp_options INTERFACE PMPP_VERSION="${PROJECT_VERSION}")
if(PMPP_FUZZ)
  target_compile_options(pmpp_options INTERFACE -fsanitize=fuzzer-no-link)
endif()
if(PMPP_SANITIZE OR PMPP_FUZZ)
  target_compile_options(pmpp_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  target_link_options(pmpp_options INTERFACE -fsanitize=address,undefined)
endif()

# A copy of each shared library lies beside the grader, which then needs nothing but a CUDA toolkit wherever it is taken.
function(pmpp_take_along)
  foreach(library ${ARGN})
    string(REGEX REPLACE "\\.so[.0-9]*$" ".so.*" pattern ${library})
    file(GLOB versions ${pattern})
    file(COPY ${versions} DESTINATION ${PMPP_LIBRARY_DIR})
  endforeach()
endfunction()

get_target_property(fmt_library fmt::fmt LOCATION)
pmpp_take_along(${fmt_library})

# Builds the files of a folder into a target, as the table of templates that report/html/template.h describes.
function(pmpp_add_templates target table folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.html ${folder}/*.css)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(file ${files})
    get_filename_component(name ${file} NAME)
    file(READ ${file} text)
    string(APPEND rows "{\"${name}\", R\"template(${text})template\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${table}.cpp @ONLY CONTENT [[#include "report/html/template.h"
namespace pmpp::html {
extern const Templates @table@ = {@rows@};
}]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${table}.cpp)
endfunction()

# A room's library, from all the sources in its folder.
function(pmpp_add_room room)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/grader/${room}/*.cpp)
  add_library(pmpp_${room} STATIC ${sources})
  target_link_libraries(pmpp_${room} PUBLIC room_${room} pmpp_options ${ARGN})
endfunction()

add_subdirectory(base)
pmpp_add_room(protocol pmpp_base)
add_subdirectory(runner)
add_subdirectory(gpu)
add_subdirectory(emulator)
add_subdirectory(inspect)
add_subdirectory(timing)
add_subdirectory(exercises)
add_subdirectory(judge)
add_subdirectory(report)
add_subdirectory(course)
add_subdirectory(classroom)
add_subdirectory(web)

# A program that grades: it lends the exercises their functions, and needs the runner and the stand-in beside it.
function(pmpp_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pmpp_classroom pmpp_web pmpp_vocabulary)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  add_dependencies(${name} pmpp-runner pmpp-gpu pmpp-direct pmpp_stand_in pmpp_modules)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
pmpp_add_program(pmpp ${sources})
target_link_libraries(pmpp PRIVATE room_cli CLI11::CLI11)

# Time is spent in the emulator and the exercises. The rest is built for a short first build.
foreach(target pmpp_base pmpp_protocol pmpp_judge)
  target_compile_options(${target} PRIVATE -O1)
endforeach()
target_compile_options(pmpp_course PRIVATE -O0)
target_compile_options(pmpp_report PRIVATE -O0)
target_compile_options(pmpp PRIVATE -O0)

add_subdirectory(tests)
add_subdirectory(packaging)
