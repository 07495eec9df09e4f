add_compile_options(-O1)

# pmpp-direct loads the user's code, so neither it nor what it shares is built with a sanitizer.
add_library(pmpp_orders STATIC library.cpp obey.cpp pinned.cpp timer.cpp)
target_link_libraries(pmpp_orders PUBLIC room_gpu ${CMAKE_DL_LIBS})
add_executable(pmpp-direct programs/direct.cpp ../protocol/errors.cpp)
target_link_libraries(pmpp-direct PRIVATE pmpp_orders pmpp_host)

add_executable(pmpp-gpu programs/gpu.cpp real_gpu.cpp memory_calls.cpp launch_calls.cpp)
target_link_libraries(pmpp-gpu PRIVATE pmpp_orders pmpp_protocol)

set_target_properties(pmpp-gpu pmpp-direct PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PMPP_LIBRARY_DIR} BUILD_RPATH "$ORIGIN")
configure_file(timer_kernels.cu ${PMPP_LIBRARY_DIR}/timer_kernels.cu COPYONLY)
