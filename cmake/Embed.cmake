# Makes the library TARGET, whose `NAMESPACE::FUNCTION()` returns FILES by their paths relative to ROOT.
# DEPENDS names targets that make some of the files.
function(judge_embed target)
  cmake_parse_arguments(EMBED "" "NAMESPACE;FUNCTION;ROOT" "FILES;DEPENDS" ${ARGN})
  set(symbols "")
  set(entries "")
  set(index 0)
  foreach(path IN LISTS EMBED_FILES)
    file(RELATIVE_PATH name ${EMBED_ROOT} ${path})
    set(first ${target}_${index})
    string(APPEND symbols
      "asm(R\"(.pushsection .rodata\n${first}: .incbin \"${path}\"\n${first}_end: .popsection)\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${first}[], ${first}_end[];\n")
    string(APPEND entries "  {\"${name}\", {${first}, ${first}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "#include <map>
#include <string_view>
@symbols@
namespace @EMBED_NAMESPACE@ {
const std::map<std::string_view, std::string_view>& @EMBED_FUNCTION@() {
static const std::map<std::string_view, std::string_view> files{
@entries@};
return files;
}
}
")
  add_library(${target} STATIC ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${EMBED_FILES}")
  # A compiler cache does not see the files that the assembler reads.
  set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "" EXPORT_COMPILE_COMMANDS OFF)
  if(EMBED_DEPENDS)
    add_dependencies(${target} ${EMBED_DEPENDS})
  endif()
endfunction()
