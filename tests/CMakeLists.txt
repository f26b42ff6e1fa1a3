include(GoogleTest)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(test_support STATIC)
judge_folder_sources(test_support support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC judge_base GTest::gmock_main PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC JUDGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               JUDGE_BINARY_DIR="${PROJECT_BINARY_DIR}")
if(JUDGE_SANITIZE OR JUDGE_SANITIZE_THREADS)
  target_compile_definitions(test_support PUBLIC JUDGE_SANITIZED)
endif()
target_compile_options(test_support PRIVATE -O0 -fno-sanitize=address,undefined)
target_precompile_headers(test_support PRIVATE support/support.hpp <fmt/core.h> <random> <thread>)

# The tests of one run of CTest share a cache, which starts empty.
set(cache ${CMAKE_CURRENT_BINARY_DIR}/cache)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake @ONLY CONTENT [=[
set(CTEST_CUSTOM_PRE_TEST [["@CMAKE_COMMAND@" -E rm -rf "@cache@"]])
set(CTEST_CUSTOM_POST_TEST ${CTEST_CUSTOM_PRE_TEST})
]=])

# Each folder with a *_test.cpp is one program, and each of its tests is one of CTest's, named FOLDER.Suite.Test.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
get_property(libraries GLOBAL PROPERTY JUDGE_COMPILED_FOLDERS)
list(REMOVE_ITEM libraries cli)
list(TRANSFORM libraries PREPEND judge_)
foreach(folder IN LISTS folders)
  set(target ${folder}_tests)
  add_executable(${target})
  judge_folder_sources(${target} ${folder})
  target_link_libraries(${target} PRIVATE test_support ${libraries})
  if(folder STREQUAL "reference")
    # The library is all headers, so it is compiled here, and it searches millions of grids.
    target_link_libraries(${target} PRIVATE reference)
    target_compile_options(${target} PRIVATE -O1)
  else()
    # Optimising or instrumenting assertions takes longer than running them.
    target_compile_options(${target} PRIVATE -O0 -fno-sanitize=address,undefined)
    target_precompile_headers(${target} REUSE_FROM test_support)
  endif()
  add_dependencies(${target} judge)
  gtest_discover_tests(${target} TEST_PREFIX ${folder}. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 120
                       PROPERTIES ENVIRONMENT JUDGE_TEST_CACHE=${cache})
endforeach()
target_link_libraries(cli_tests PRIVATE judge_cli)
add_subdirectory(fuzz)

# Each file of a folder is one test. Debian's modules are for Debian's Python.
function(judge_python_tests folder)
  # Up to LLVM 16, the leak check can crash on the thread-local storage of a library that is loaded late, like libcurl.
  set(environment JUDGE=$<TARGET_FILE:judge> JUDGE_TEST_CACHE=${cache} ASAN_OPTIONS=intercept_tls_get_addr=0)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    string(REGEX REPLACE "^test_" "${folder}." name ${name})
    add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION ": Skipped\n"
                                            TIMEOUT 1200 ${ARGN})
  endforeach()
  if(NOT TARGET ${folder}_tests)
    add_custom_target(${folder}_tests DEPENDS judge)
  endif()
endfunction()
judge_python_tests(sites)
judge_python_tests(git)
# Each file of journeys starts each browser once. Sanitizers see nothing of a browser.
if(NOT JUDGE_SANITIZE AND NOT JUDGE_SANITIZE_THREADS)
  judge_python_tests(browser PROCESSORS 2)
endif()

# The build must refuse an include that the table in judge/CMakeLists.txt does not allow.
judge_compile_like(forbidden_include judge_grading fixtures/forbidden_include.cpp)
set_target_properties(forbidden_include PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME folders.AForbiddenIncludeFails
         COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target forbidden_include)
set_tests_properties(folders.AForbiddenIncludeFails PROPERTIES
                     PASS_REGULAR_EXPRESSION "fatal error: .?intake/class.hpp")
