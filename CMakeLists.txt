cmake_minimum_required(VERSION 3.22)
project(pmpp VERSION 0.1.0 DESCRIPTION "A CUDA workbook and its grader" LANGUAGES CXX)

option(PMPP_WERROR "Treat the compiler's warnings as errors" $ENV{PMPP_WERROR})
option(PMPP_SANITIZE "Build the grader with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PMPP_FUZZ "Build the PTX fuzzer, with Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation, and can be moved as a whole.
set(PMPP_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/pmpp)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PMPP_LIBRARY_DIR})
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib/pmpp")

find_package(CUDAToolkit 12 REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(doctest REQUIRED)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(PMPP_WERROR)
  add_compile_options(-Werror)
endif()

enable_testing()
add_subdirectory(grader)
