if(TARGET gpulearn_checker)
  add_executable(exercise_tests answers.cpp grading.cpp)
  add_dependencies(exercise_tests gpulearn-cc)
  target_link_libraries(exercise_tests PRIVATE test_support)
  add_google_tests(exercise_tests)
  # They compile far faster so.
  target_compile_options(exercise_tests PRIVATE -O0)
  set_target_properties(exercise_tests PROPERTIES UNITY_BUILD ON)
endif()

if(_GPULEARN_GPU_WORKS)
  file(GLOB starters CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/exercises/*.cu)
  foreach(starter IN LISTS starters)
    cmake_path(GET starter STEM name)
    add_test(NAME ExercisesOnGpu.${name}
             COMMAND ${CMAKE_COMMAND} -DNVCC=${_GPULEARN_NVCC} -DNAME=${name}
                     -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name} -P ${CMAKE_CURRENT_SOURCE_DIR}/on_gpu.cmake)
    set_tests_properties(ExercisesOnGpu.${name} PROPERTIES LABELS exercises_on_gpu)
  endforeach()
endif()
