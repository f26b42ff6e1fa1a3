# Gives TARGET the sources of FOLDER as one translation unit: parsing the libraries' headers once for
# each folder keeps a fresh build and clang-tidy several times faster.
function(judge_folder_sources target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${JUDGE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  if(JUDGE_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PRIVATE -fsanitize=address,undefined)
  elseif(JUDGE_SANITIZE_THREADS)
    target_compile_options(${target} PRIVATE -fsanitize=thread)
    target_link_options(${target} PRIVATE -fsanitize=thread)
  endif()
endfunction()

# The library of one folder under judge/, with what it may use.
function(judge_library folder)
  add_library(judge_${folder} STATIC)
  judge_folder_sources(judge_${folder} ${folder})
  target_include_directories(judge_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/judge)
  target_link_libraries(judge_${folder} PUBLIC ${ARGN})
endfunction()
