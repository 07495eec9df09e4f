file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pmpp_web STATIC ${sources})
target_link_libraries(pmpp_web PUBLIC room_web pmpp_course ${CMAKE_DL_LIBS})
target_compile_options(pmpp_web PRIVATE -O0)

# Debian's cpp-httplib needs OpenSSL and more, and the grader must start on a machine with no packages. So the listener
# is a module that only `serve` loads. Debian describes the library to pkg-config, and conda-forge to CMake.
add_library(pmpp_listener MODULE listener/listener.cpp)
find_package(httplib CONFIG QUIET)
if(NOT httplib_FOUND)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::HTTPLIB)
endif()
target_link_libraries(pmpp_listener PRIVATE room_web httplib::httplib Threads::Threads)
target_compile_options(pmpp_listener PRIVATE -O0)
add_dependencies(pmpp_web pmpp_listener)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page page/*.html page/*.css page/*.js)
foreach(file ${files})
  configure_file(page/${file} ${PMPP_LIBRARY_DIR}/page/${file} COPYONLY)
endforeach()

# The page's libraries, from Debian's folder for them or from conda-forge's nbclassic.
file(GLOB nbclassic "${CMAKE_PREFIX_PATH}/lib/python3*/site-packages/nbclassic/static/components")
foreach(file codemirror/lib/codemirror.js codemirror/lib/codemirror.css codemirror/mode/clike/clike.js
             codemirror/addon/edit/matchbrackets.js marked.js)
  get_filename_component(name ${file} NAME)
  find_file(PMPP_${name} ${file} PATHS /usr/share/javascript ${nbclassic} PATH_SUFFIXES marked marked/lib NO_DEFAULT_PATH
            REQUIRED)
  configure_file(${PMPP_${name}} ${PMPP_LIBRARY_DIR}/page/libraries/${name} COPYONLY)
endforeach()
