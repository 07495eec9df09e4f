# `cmake --install` and CPack. The grader finds lib/pmpp and share/pmpp from its own place, so these names are fixed.
install(PROGRAMS $<TARGET_FILE:pmpp> DESTINATION bin)
install(DIRECTORY ${PMPP_LIBRARY_DIR} DESTINATION lib USE_SOURCE_PERMISSIONS)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/chapters ${PROJECT_SOURCE_DIR}/solutions ${PROJECT_SOURCE_DIR}/docs
        DESTINATION share/pmpp
        PATTERN site EXCLUDE
        PATTERN __pycache__ EXCLUDE)
# Not the clone's own starters, which a learner may have edited.
install(DIRECTORY ${PMPP_LIBRARY_DIR}/starter DESTINATION share/pmpp)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION share/pmpp)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/pmpp RENAME copyright)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME pmpp)

install(CODE "set(SOURCE [[${CMAKE_CURRENT_SOURCE_DIR}]])\nset(BUILT [[$<TARGET_FILE:pmpp>]])")
install(SCRIPT finish.cmake)

set(CPACK_GENERATOR TGZ)
find_program(PMPP_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(PMPP_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME pmpp-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The pmpp authors")
set(CPACK_PACKAGE_DESCRIPTION "Lessons and exercises in GPU programming, graded on an emulator that names each bug and
its line. It needs nvcc 12 or later, from any source, and no GPU.")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# nvcc is no dependency, because Debian's may be too old and NVIDIA's packages are named after their versions.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, libarchive13, python3-venv")
include(CPack)
