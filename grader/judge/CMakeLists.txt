# Every element of every array passes through these. Exercises take the first from the program that loads them, so the
# linker must keep all of it.
set(hot catalog/vocabulary.cpp catalog/elements.cpp catalog/inputs.cpp)
add_library(pmpp_vocabulary OBJECT ${hot})
target_link_libraries(pmpp_vocabulary PUBLIC room_judge pmpp_options)

pmpp_add_room(judge pmpp_timing pmpp_inspect ${CMAKE_DL_LIBS})
get_target_property(sources pmpp_judge SOURCES)
list(FILTER sources EXCLUDE REGEX "catalog/(vocabulary|elements|inputs)")
set_target_properties(pmpp_judge PROPERTIES SOURCES "${sources}")
