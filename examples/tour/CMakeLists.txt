set(questions hello_world saxpy mapping_2d threads_and_waves vector_add)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
foreach(example IN LISTS questions ITEMS sum_three_ways)
  add_example(${example} ${example}.cu)
endforeach()

set(steps "")
foreach(example IN LISTS questions)
  if(example STREQUAL "vector_add" AND _gpulearn_backend STREQUAL "sim" AND TARGET gpulearn_checker
     AND NOT GPULEARN_FAST)
    # With no GPU, an estimate answers its question. The T4 is the GPU that Colab lends.
    list(APPEND steps COMMAND ${CMAKE_COMMAND} -E env GPULEARN_GPU=t4 $<TARGET_FILE:vector_add>)
  else()
    list(APPEND steps COMMAND ${example})
  endif()
endforeach()

# The tour also leaves a page of its launches. That takes checked builds, on a GPU's machine too.
set(checked "")
set(extra_builds "")
if(TARGET gpulearn_checker AND CMAKE_GENERATOR MATCHES "Make|Ninja")
  foreach(example IN LISTS questions)
    if(_gpulearn_backend STREQUAL "sim" AND NOT GPULEARN_FAST)
      list(APPEND checked $<TARGET_FILE:${example}>)
    else()
      set(program ${CMAKE_CURRENT_BINARY_DIR}/checked/${example})
      add_custom_command(
        OUTPUT ${program}
        COMMAND ${CMAKE_COMMAND} -E make_directory checked
        COMMAND gpulearn-cc ${CMAKE_CURRENT_SOURCE_DIR}/${example}.cu -o ${program}
        DEPENDS ${example}.cu ../support.hpp gpulearn-cc gpulearn_checker
        VERBATIM)
      list(APPEND extra_builds ${program})
      list(APPEND checked ${program})
    endif()
  endforeach()
endif()

string(REPLACE ";" "$<SEMICOLON>" checked "${checked}")
add_custom_target(
  tour ${steps}
  COMMAND ${CMAKE_COMMAND} "-DPROGRAMS=${checked}" -DSOURCE=${PROJECT_SOURCE_DIR} -DBINARY=${PROJECT_BINARY_DIR} -P
          ${CMAKE_CURRENT_SOURCE_DIR}/finish.cmake
  DEPENDS ${extra_builds}
  USES_TERMINAL
  COMMENT "Answering five questions"
  VERBATIM)
add_dependencies(tour first)
