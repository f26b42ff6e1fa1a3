find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

add_library(test_support STATIC)
judge_folder_sources(test_support support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC judge_base GTest::gmock_main PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC JUDGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               JUDGE_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(test_support PRIVATE -O0 -fno-sanitize=address,undefined)
target_precompile_headers(test_support PRIVATE support/support.hpp <fmt/core.h> <random> <thread>)

# The test program of one folder under tests/, with the libraries that it tests.
function(judge_tests folder)
  add_executable(${folder}_tests)
  judge_folder_sources(${folder}_tests ${folder})
  target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
  if(folder STREQUAL "reference")
    # The library is all headers, so it is compiled here, and it searches millions of grids.
    target_compile_options(${folder}_tests PRIVATE -O1)
  else()
    # Optimising or instrumenting assertions takes longer than running them.
    target_compile_options(${folder}_tests PRIVATE -O0 -fno-sanitize=address,undefined)
    target_precompile_headers(${folder}_tests REUSE_FROM test_support)
  endif()
  add_dependencies(${folder}_tests judge)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endfunction()

judge_tests(base)
judge_tests(sandbox judge_sandbox)
judge_tests(job judge_job)
judge_tests(package judge_package)
judge_tests(source judge_source)
judge_tests(intake judge_intake)
judge_tests(course judge_course)
judge_tests(grading judge_grading)
judge_tests(authoring judge_authoring)
judge_tests(explain judge_explain judge_report)
judge_tests(report judge_report)
judge_tests(session judge_session)
judge_tests(cluster judge_cluster)
judge_tests(reference reference pugixml::pugixml)
judge_tests(cli nlohmann_json::nlohmann_json)

# The slowest start first.
set_tests_properties(cluster grading PROPERTIES COST 100)
set_tests_properties(explain sandbox PROPERTIES COST 50)
