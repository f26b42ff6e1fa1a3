find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(CURL 7.81 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibArchive REQUIRED)
find_package(pugixml REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(URIPARSER_LIBRARY uriparser REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)
find_library(DUKTAPE_LIBRARY duktape REQUIRED)
find_path(KATEX_FOLDER katex.min.js PATHS /usr/share/javascript/katex REQUIRED)
find_path(CODEMIRROR_FOLDER lib/codemirror.js PATHS /usr/share/javascript/codemirror REQUIRED)
find_path(JSDIFF_FOLDER diff.js PATHS /usr/share/nodejs/diff/dist REQUIRED)
find_library(YAML_CPP_LIBRARY yaml-cpp REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)

file(GLOB_RECURSE data CONFIGURE_DEPENDS data/*)
judge_embed(judge_data NAMESPACE judge::base FUNCTION dataFiles
            ROOT ${CMAKE_CURRENT_SOURCE_DIR}/data FILES ${data})
judge_embed(judge_katex NAMESPACE judge::statement FUNCTION katexFiles
            ROOT ${KATEX_FOLDER} FILES ${KATEX_FOLDER}/katex.min.js)
set(editor lib/codemirror.js lib/codemirror.css mode/clike/clike.js mode/python/python.js mode/shell/shell.js
           mode/cmake/cmake.js mode/pascal/pascal.js addon/edit/matchbrackets.js addon/comment/comment.js)
list(TRANSFORM editor PREPEND ${CODEMIRROR_FOLDER}/)
judge_embed(judge_editor NAMESPACE judge::serve FUNCTION editorFiles ROOT ${CODEMIRROR_FOLDER} FILES ${editor})
judge_embed(judge_jsdiff NAMESPACE judge::serve FUNCTION jsdiffFiles ROOT ${JSDIFF_FOLDER} FILES ${JSDIFF_FOLDER}/diff.js)

# Static and never sanitized: a program's measured memory starts at the supervisor's size.
function(judge_sandbox_program target folder)
  add_executable(${target})
  judge_folder_sources(${target} ${folder})
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:judge_sandbox,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all -static -s -Wl,--gc-sections)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
judge_sandbox_program(judge-supervisor sandbox/supervisor)
judge_sandbox_program(judge-as-student sandbox/as_student)
target_compile_options(judge-as-student PRIVATE -O1)

# These are loaded into other programs, and need only the C library.
function(judge_sandbox_library target folder)
  add_library(${target} MODULE)
  judge_folder_sources(${target} ${folder})
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:judge_sandbox,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(${target} PRIVATE -O1 -fno-sanitize=all -fno-exceptions)
  target_link_options(${target} PRIVATE -fno-sanitize=all -s -Wl,--as-needed,-z,now)
endfunction()
judge_sandbox_library(judge-real-paths sandbox/real_paths)
# In Python and Java it lies far from where the loader puts the others, so that every address stays as it is.
judge_sandbox_library(judge-host sandbox/host)
target_compile_options(judge-host PRIVATE -fvisibility=hidden)
target_link_options(judge-host PRIVATE -Wl,-Ttext-segment=0x2000000000)
set(inside judge-supervisor judge-as-student libjudge-host.so libjudge-real-paths.so)
list(TRANSFORM inside PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
judge_embed(judge_supervisor_image NAMESPACE judge::sandbox FUNCTION supervisorFiles ROOT ${CMAKE_CURRENT_BINARY_DIR}
            FILES ${inside} DEPENDS judge-supervisor judge-as-student judge-host judge-real-paths)

# Which folder uses which. A folder can include only what its row names, and what that uses.
judge_library(base judge_data fmt::fmt OpenSSL::Crypto ICU::uc ICU::i18n LibArchive::LibArchive
              ${YAML_CPP_LIBRARY} ${CSV_LIBRARY} Threads::Threads)
judge_library(model INTERFACE judge_base)
judge_library(sandbox judge_base judge_supervisor_image Boost::filesystem ${SECCOMP_LIBRARY})
judge_library(job judge_sandbox)
judge_library(source judge_model nlohmann_json::nlohmann_json)
judge_library(package judge_source pugixml::pugixml)
judge_library(importers judge_package nlohmann_json::nlohmann_json)
judge_library(people judge_model)
judge_library(course judge_people)
judge_library(intake judge_people judge_source)
judge_library(build judge_job judge_source)
judge_library(grading judge_build judge_package nlohmann_json::nlohmann_json)
judge_library(authoring judge_grading ${CMARK_EXTENSIONS_LIBRARY} ${CMARK_LIBRARY})
judge_library(explain judge_grading)
judge_library(report judge_course judge_source nlohmann_json::nlohmann_json pugixml::pugixml)
judge_library(statement judge_package judge_report judge_katex
              ${CMARK_EXTENSIONS_LIBRARY} ${CMARK_LIBRARY} ${DUKTAPE_LIBRARY})
judge_library(similar judge_source)
judge_library(store judge_model SQLite::SQLite3)
judge_library(lms judge_course ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json)
judge_library(git judge_sandbox judge_source)
judge_library(session judge_explain judge_git judge_intake judge_lms judge_report judge_similar judge_store)
judge_library(cluster judge_session)
judge_library(serve judge_session judge_statement judge_editor judge_jsdiff ${URIPARSER_LIBRARY})
# Objects and not an archive, from which the linker would drop the commands that only register themselves.
judge_library(cli OBJECT judge_authoring judge_cluster judge_importers judge_serve CLI11::CLI11)

target_compile_definitions(judge_base PUBLIC JUDGE_VERSION="${PROJECT_VERSION}")
target_link_options(judge_base INTERFACE -Wl,--build-id=sha1) # For buildIdentity().
# From 12.2, fmt/core.h has fmt::format only on request. In older releases it is far lighter than format.h.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(judge_base PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
target_include_directories(judge_lms SYSTEM PUBLIC ${CURL_INCLUDE_DIRS})
target_include_directories(judge_report SYSTEM PUBLIC ${MUSTACHE_INCLUDE_DIR})

add_executable(judge main.cpp)
target_link_libraries(judge PRIVATE judge_cli)
target_link_options(judge PRIVATE $<TARGET_PROPERTY:judge_cli,LINK_OPTIONS>) # The sanitizers.

# The first build is part of a teacher's first grading, so the standard headers are parsed once, and GCC spends
# less on all but the folders that do much for each submission.
set(busy base grading job report similar source)
target_precompile_headers(judge_base PRIVATE <algorithm> <filesystem> <functional> <map> <memory> <mutex>
                                             <optional> <set> <sstream> <vector> <fmt/core.h>)
get_property(folders GLOBAL PROPERTY JUDGE_COMPILED_FOLDERS)
foreach(folder IN LISTS folders)
  if(NOT folder STREQUAL "base")
    target_precompile_headers(judge_${folder} REUSE_FROM judge_base)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT folder IN_LIST busy)
    target_compile_options(judge_${folder} PRIVATE -Og)
  endif()
endforeach()
include(${PROJECT_SOURCE_DIR}/cmake/Install.cmake)
