cmake_minimum_required(VERSION 3.22)
project(judge VERSION 0.1.0 LANGUAGES CXX)

option(JUDGE_TESTS "Build the tests" OFF)
option(JUDGE_WERROR "Treat compiler warnings as errors" OFF)
option(JUDGE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(JUDGE_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The judge waits for other programs, so more optimisation would only slow the first build.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

add_compile_options(-pipe -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${JUDGE_WERROR}>:-Werror>)

include(cmake/Folders.cmake)
include(cmake/Embed.cmake)

add_subdirectory(judge)
add_subdirectory(reference)
add_subdirectory(bench)
if(JUDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  include(cmake/Checks.cmake)
endif()
