# What runs in the user's process is never built with a sanitizer, because the user's code is not.
add_compile_options(-O1)
add_library(pmpp_host SHARED host.cpp submission.cpp)
target_link_libraries(pmpp_host PUBLIC room_runner ${CMAKE_DL_LIBS})

add_library(pmpp_heap SHARED heap.cpp)
target_link_libraries(pmpp_heap PUBLIC room_runner)

add_executable(pmpp-runner main.cpp)
target_link_libraries(pmpp-runner PRIVATE -Wl,--no-as-needed pmpp_heap pmpp_host)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS stand_in/*.cpp)
add_library(pmpp_stand_in SHARED ${sources} ../protocol/device_code.cpp ../protocol/errors.cpp)
# It defines functions that the C library's headers declare.
set_source_files_properties(stand_in/files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(pmpp_stand_in PRIVATE pmpp_host pmpp_heap)

# These are used with the user's own toolkit.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/parts parts/*)
foreach(part ${parts})
  configure_file(parts/${part} ${PMPP_LIBRARY_DIR}/${part} COPYONLY)
endforeach()

set_target_properties(pmpp-runner pmpp_stand_in PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PMPP_LIBRARY_DIR} BUILD_RPATH "$ORIGIN")
