# Targets that only check the sources.

# each_file: every source by itself, without making code. It finds a header of ours that a file forgot, which
# one translation unit for a folder hides.
add_custom_target(each_file)
get_property(folders GLOBAL PROPERTY JUDGE_COMPILED_FOLDERS)
list(TRANSFORM folders PREPEND judge_ OUTPUT_VARIABLE libraries)
foreach(target ${libraries} judge-supervisor judge-as-student judge-host judge-real-paths
               test_support base_tests job_tests session_tests)
  get_target_property(sources ${target} SOURCES)
  judge_compile_like(${target}_each_file ${target} ${sources})
  target_compile_options(${target}_each_file PRIVATE -fsyntax-only)
  set_target_properties(${target}_each_file PROPERTIES EXPORT_COMPILE_COMMANDS OFF CXX_COMPILER_LAUNCHER "")
  if(target IN_LIST libraries)
    target_precompile_headers(${target}_each_file REUSE_FROM judge_base)
  elseif(target MATCHES "test")
    target_precompile_headers(${target}_each_file REUSE_FROM test_support)
  endif()
  add_dependencies(each_file ${target}_each_file)
endforeach()

# lint_judge and lint_tests: one translation unit each, for scripts/lint. clang-tidy spends most of its time in
# the libraries' headers, so it should meet them as seldom as can be.
foreach(part judge tests)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/fixtures/[^/]*$")
  judge_compile_like(lint_${part} cli_tests ${sources})
  target_link_libraries(lint_${part} PRIVATE reference)
  set_target_properties(lint_${part} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()
