# Every *_test.cpp, with the helpers in support/, makes one program. It is not part of the default build.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
pmpp_add_program(pmpp_tests EXCLUDE_FROM_ALL ${sources})
target_link_libraries(pmpp_tests PRIVATE doctest::doctest)
target_compile_options(pmpp_tests PRIVATE -O0)
target_compile_definitions(pmpp_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(pmpp_tests pmpp)
add_test(NAME pmpp_tests COMMAND pmpp_tests)
