foreach(way find_package add_subdirectory FetchContent)
  add_test(
    NAME Downstream.${way}
    COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR} -DBINARY=${PROJECT_BINARY_DIR}
            -DBACKEND=${_gpulearn_backend} -DCXX=${CMAKE_CXX_COMPILER} -DGENERATOR=${CMAKE_GENERATOR} -P
            ${CMAKE_CURRENT_SOURCE_DIR}/try.cmake)
  set_tests_properties(Downstream.${way} PROPERTIES LABELS downstream)
endforeach()
# Each builds all the tools again, so the preset `test` leaves them out.
set_property(TEST Downstream.add_subdirectory Downstream.FetchContent APPEND PROPERTY LABELS slow)

find_program(PYTHON_PATH python3)
foreach(way archive notebook course)
  add_test(
    NAME Downstream.${way}
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBINARY=${PROJECT_BINARY_DIR} -DCXX=${CMAKE_CXX_COMPILER}
            -DNVCC=${_GPULEARN_NVCC} -DHAS_GPU=${_GPULEARN_GPU_WORKS} -DPYTHON=${PYTHON_PATH} -DGENERATOR=${CMAKE_GENERATOR}
            -DCHECKS=$<TARGET_EXISTS:gpulearn_checker> -P ${CMAKE_CURRENT_SOURCE_DIR}/${way}.cmake)
  set_tests_properties(Downstream.${way} PROPERTIES LABELS downstream)
endforeach()
# Both install, and an install writes its manifest into the build folder.
set_tests_properties(Downstream.archive Downstream.find_package PROPERTIES RESOURCE_LOCK install)
set_tests_properties(Downstream.archive PROPERTIES FIXTURES_SETUP archive)
set_tests_properties(Downstream.notebook Downstream.course PROPERTIES FIXTURES_REQUIRED archive)

find_program(CLANGD_PATH clangd)
add_test(NAME Downstream.editor
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBINARY=${PROJECT_BINARY_DIR} -DCLANGD=${CLANGD_PATH}
                 -DBACKEND=${_gpulearn_backend} -P ${CMAKE_CURRENT_SOURCE_DIR}/editor.cmake)
set_tests_properties(Downstream.find_package PROPERTIES FIXTURES_SETUP compile_commands)
set_tests_properties(Downstream.editor PROPERTIES LABELS downstream FIXTURES_REQUIRED compile_commands
                                                  SKIP_REGULAR_EXPRESSION "^Skipped: ")

# Three examples are programs named saxpy. The target of that name is the tour's.
if(CMAKE_GENERATOR STREQUAL "Ninja" AND GPULEARN_BUILD_EXAMPLES)
  add_test(NAME Downstream.target_names COMMAND ${CMAKE_MAKE_PROGRAM} -C ${PROJECT_BINARY_DIR} -t query saxpy)
  set_tests_properties(Downstream.target_names PROPERTIES LABELS downstream PASS_REGULAR_EXPRESSION "examples/saxpy")
endif()
