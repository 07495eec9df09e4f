# The last steps of an installation. BUILT is the grader in the build tree, and SOURCE is this folder.
cmake_minimum_required(VERSION 3.22)
get_filename_component(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
get_filename_component(built_libraries "${BUILT}/../../lib/pmpp" ABSOLUTE)

# A build with conda's compiler needs conda's C++ library, which the next machine will not have.
execute_process(COMMAND ldd "${BUILT}" OUTPUT_VARIABLE libraries COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "=> /[^\n]* \\(" libraries "${libraries}")
list(TRANSFORM libraries REPLACE "^=> (.*) \\($" "\\1")
list(FILTER libraries EXCLUDE REGEX "^(/usr)?/lib")
file(INSTALL ${libraries} DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/pmpp" FOLLOW_SYMLINK_CHAIN)

# What was built looks for libraries in the build tree too. What is installed must look only within itself.
file(GLOB_RECURSE files "${prefix}/lib/pmpp/*")
foreach(file "${prefix}/bin/pmpp" ${files})
  file(READ "${file}" magic LIMIT 4 HEX)
  if(magic STREQUAL "7f454c46" AND NOT IS_SYMLINK "${file}")
    unset(rpath)
    unset(runpath)
    file(READ_ELF "${file}" RPATH rpath RUNPATH runpath)
    if("${rpath};${runpath}" MATCHES "(^|[;:])/")
      get_filename_component(folder "${file}" DIRECTORY)
      file(RELATIVE_PATH way "${folder}" "${prefix}/lib/pmpp")
      file(RPATH_SET FILE "${file}" NEW_RPATH "$ORIGIN/${way}")
    endif()
  endif()
endforeach()

set(manual "${built_libraries}/../../pmpp.1")
execute_process(COMMAND "${SOURCE}/manual" "${BUILT}" OUTPUT_FILE "${manual}" COMMAND_ERROR_IS_FATAL ANY)
file(INSTALL "${manual}" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/man/man1")
