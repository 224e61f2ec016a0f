add_custom_target(examples)

# An example's messages name its files from the top of the project, wherever it is run.
function(add_example target source)
  gpulearn_add_executable(${target} ${source})
  gpulearn_warnings(${target})
  cmake_path(GET source STEM name)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  target_compile_definitions(${target} PRIVATE "GPULEARN_DETAIL_TOP_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
  add_dependencies(examples ${target})
endfunction()

# The tour comes first, because with Ninja `--target saxpy` means the first program of that name.
add_subdirectory(tour)
add_subdirectory(first)
add_subdirectory(ladders)
add_subdirectory(exercises)
