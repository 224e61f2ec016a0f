# The `docs` target: the reference manual, in html/ of the build folder.
find_package(Doxygen QUIET)
if(NOT DOXYGEN_FOUND)
  add_custom_target(
    docs
    COMMAND ${CMAKE_COMMAND} -E echo "gpulearn: the docs need Doxygen; install it and try again"
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
  return()
endif()

set(DOXYGEN_USE_MDFILE_AS_MAINPAGE README.md)
set(DOXYGEN_STRIP_FROM_PATH ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
set(DOXYGEN_STRIP_FROM_INC_PATH ${PROJECT_SOURCE_DIR}/include)
set(DOXYGEN_EXCLUDE include/gpulearn/sim include/gpulearn/detail)
set(DOXYGEN_EXCLUDE_SYMBOLS gpulearn::detail "gpulearn::detail::*" "GPULEARN_*")
set(DOXYGEN_INLINE_INHERITED_MEMB YES)
set(DOXYGEN_JAVADOC_AUTOBRIEF YES)
set(DOXYGEN_MACRO_EXPANSION YES)
set(DOXYGEN_PREDEFINED GPULEARN_BACKEND_CUDA __CUDACC__ __host__= __device__= __global__=)
set(DOXYGEN_HAVE_DOT NO)
set(DOXYGEN_QUIET YES)
set(DOXYGEN_WARN_AS_ERROR FAIL_ON_WARNINGS)
doxygen_add_docs(docs README.md docs include/gpulearn COMMENT "Writing html/index.html")
