# scripts/fuzz builds and runs it. libFuzzer comes with Clang.
if(JUDGE_SANITIZE AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_executable(judge-fuzz EXCLUDE_FROM_ALL fuzzers.cpp)
  target_link_options(judge-fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
  # The folders with parsers count their branches for it. Tracing comparisons too would slow their other tests.
  foreach(folder base source importers people intake grading explain lms git report serve)
    target_compile_options(judge_${folder} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
  target_link_libraries(judge-fuzz PRIVATE ${libraries})
endif()
