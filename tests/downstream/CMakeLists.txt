foreach(way find_package add_subdirectory FetchContent)
  add_test(
    NAME Downstream.${way}
    COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR} -DBINARY=${PROJECT_BINARY_DIR}
            -DBACKEND=${_gpulearn_backend} -DCXX=${CMAKE_CXX_COMPILER} -DGENERATOR=${CMAKE_GENERATOR} -P
            ${CMAKE_CURRENT_SOURCE_DIR}/try.cmake)
  set_tests_properties(Downstream.${way} PROPERTIES LABELS downstream)
endforeach()
