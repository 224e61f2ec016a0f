# A starter fails and an answer may not compile, so none of them is a target. This one tries them
# with the checker, on a GPU's machine too.
add_custom_target(
  exercises
  COMMAND ${CMAKE_COMMAND} -DGPULEARN_CC=$<TARGET_FILE:gpulearn-cc> -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}
          -DRESULTS=${PROJECT_BINARY_DIR}/results -P ${CMAKE_CURRENT_SOURCE_DIR}/grading/progress.cmake
  USES_TERMINAL COMMENT "Trying your exercises" VERBATIM)
add_dependencies(exercises gpulearn-cc)
