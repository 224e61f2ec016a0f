set(questions hello_world saxpy mapping_2d threads_and_waves vector_add)

add_custom_target(examples)
foreach(example IN LISTS questions ITEMS sum_three_ways)
  gpulearn_add_executable(${example} ${example}.cu)
  gpulearn_warnings(${example})
  add_dependencies(examples ${example})
endforeach()

add_subdirectory(ladders)
add_subdirectory(exercises)

set(steps "")
foreach(example IN LISTS questions)
  list(APPEND steps COMMAND ${example})
endforeach()
add_custom_target(tour ${steps} USES_TERMINAL COMMENT "Answering five questions" VERBATIM)

# The tour ends with a page of its launches. That takes checked builds, on a GPU's machine too.
if(NOT TARGET gpulearn_checker OR NOT CMAKE_GENERATOR MATCHES "Make|Ninja")
  add_custom_command(TARGET tour POST_BUILD VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E echo "There is no page of these launches: it needs the checker.")
  return()
endif()
set(checked "")
foreach(example IN LISTS questions)
  if(_gpulearn_backend STREQUAL "sim" AND NOT GPULEARN_FAST)
    list(APPEND checked $<TARGET_FILE:${example}>)
  else()
    set(program ${CMAKE_CURRENT_BINARY_DIR}/checked/${example})
    add_custom_command(
      OUTPUT ${program}
      COMMAND ${CMAKE_COMMAND} -E make_directory checked
      COMMAND gpulearn-cc ${CMAKE_CURRENT_SOURCE_DIR}/${example}.cu -o ${program}
      DEPENDS ${example}.cu support.hpp gpulearn-cc gpulearn_checker
      VERBATIM)
    target_sources(tour PRIVATE ${program})
    list(APPEND checked ${program})
  endif()
endforeach()
add_custom_command(
  TARGET tour POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DPROGRAMS=${checked}" -DPAGE=${PROJECT_BINARY_DIR}/tour.html -P
          ${CMAKE_CURRENT_SOURCE_DIR}/tour_page.cmake)
