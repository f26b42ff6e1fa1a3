# What `cmake --install` and `cpack` give. The build folder gets the same share/ beside its bin/, where
# `judge init` looks for the sample course.
set(share ${PROJECT_BINARY_DIR}/share)

file(GLOB_RECURSE course CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/problems/* ${PROJECT_SOURCE_DIR}/submissions/*)
# The list changes only when a file comes or goes, which the files' own times do not show.
file(CONFIGURE OUTPUT course.list CONTENT "@course@" @ONLY)
# Copying turns the problems' links to reference/ into files.
add_custom_command(OUTPUT course.stamp DEPENDS ${course} ${CMAKE_CURRENT_BINARY_DIR}/course.list
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${share}/judge/course
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/problems ${share}/judge/course/problems
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/submissions ${share}/judge/course/submissions
  COMMAND ${CMAKE_COMMAND} -E touch course.stamp
  COMMENT "Copying the sample course" VERBATIM)
add_custom_target(sample_course DEPENDS course.stamp)
add_dependencies(judge sample_course)

add_custom_command(TARGET judge POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory
          ${share}/man/man1 ${share}/bash-completion/completions ${share}/zsh/site-functions
  COMMAND judge manual > ${share}/man/man1/judge.1
  COMMAND judge completion bash > ${share}/bash-completion/completions/judge
  COMMAND judge completion zsh > ${share}/zsh/site-functions/_judge
  VERBATIM)

# Libraries from outside the system, such as conda's, must still be found.
set_target_properties(judge PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS judge DESTINATION bin)
install(DIRECTORY ${share}/judge ${share}/man ${share}/bash-completion DESTINATION share)
# Debian's zsh looks in site-functions only under /usr/local.
install(CODE "set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr/?$\" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
  file(INSTALL \"${share}/zsh/site-functions/_judge\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/share/zsh/\${zsh_folder}\")")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/schemas
        DESTINATION share/doc/judge)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/judge OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/judge RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The judge project" CACHE STRING "The maintainer that the package names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "grades programs against tests, in a sandbox that needs no root")
set(CPACK_PACKAGE_DESCRIPTION "Builds each submission of a class, runs it on the tests of its problem, and
writes verdicts, a gradebook and reports for CI.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++, libc6-dev, libcurl4, python3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "default-jdk-headless | java-sdk-headless, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "slurm-client")
include(CPack)
