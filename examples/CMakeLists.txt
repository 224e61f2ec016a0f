set(questions hello_world saxpy mapping_2d threads_and_waves vector_add)

add_custom_target(examples)
foreach(example IN LISTS questions ITEMS sum_three_ways)
  gpulearn_add_executable(${example} ${example}.cu)
  gpulearn_warnings(${example})
  add_dependencies(examples ${example})
endforeach()

set(steps "")
foreach(example IN LISTS questions)
  list(APPEND steps COMMAND ${example})
endforeach()
add_custom_target(tour ${steps} USES_TERMINAL COMMENT "Answering five questions")
