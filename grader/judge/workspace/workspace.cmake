# What a learner's workspace is made from.
target_link_libraries(pmpp_judge PRIVATE nlohmann_json::nlohmann_json)

add_custom_target(
  pmpp_starters
  COMMAND ${CMAKE_COMMAND} -DWORKBOOK=${PROJECT_SOURCE_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/published
          -DCOPY=${PMPP_LIBRARY_DIR}/starter -P ${CMAKE_CURRENT_LIST_DIR}/copy_starters.cmake
  COMMENT "Copying the starters as they were published"
  VERBATIM)
add_dependencies(pmpp_modules pmpp_starters)

configure_file(${PROJECT_SOURCE_DIR}/.clangd ${PMPP_LIBRARY_DIR}/editor/clangd.yaml COPYONLY)
