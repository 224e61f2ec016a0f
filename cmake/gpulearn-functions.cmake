# What gpulearn offers to a CMake project, besides the target gpulearn::gpulearn.

include("${CMAKE_CURRENT_LIST_DIR}/gpulearn-backend.cmake")

option(GPULEARN_FAST "On the simulator, build every program without the checker" OFF)

# gpulearn_add_executable(<name> [FAST] <sources>...)
#
# Adds a program that uses gpulearn, and builds its .cu files for GPULEARN_BACKEND. On the simulator
# it is checked, unless FAST or GPULEARN_FAST is given.
macro(gpulearn_add_executable name)
  _gpulearn_enable_backend()
  _gpulearn_add_executable(${name} ${_gpulearn_backend} ${ARGN})
endmacro()

function(_gpulearn_add_executable target backend)
  cmake_parse_arguments(PARSE_ARGV 2 given FAST "" "")
  add_executable(${target} ${given_UNPARSED_ARGUMENTS})
  # Through the property, so that the caller may use either form of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES gpulearn::gpulearn)
  if(backend STREQUAL "cuda")
    find_package(CUDAToolkit REQUIRED QUIET)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES CUDA::cudart_static)
    target_compile_definitions(${target} PRIVATE GPULEARN_BACKEND_CUDA)
    target_compile_features(${target} PRIVATE cuda_std_17)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
  else()
    target_compile_definitions(${target} PRIVATE GPULEARN_BACKEND_SIM)
    _gpulearn_compile_with_gpulearn_cc(${target} ${given_FAST})
    _gpulearn_compile_cu_as_cxx(${target})
    # Again at the end of the directory, for sources that are added later.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _gpulearn_compile_cu_as_cxx [[${target}]])")
  endif()
endfunction()

# gpulearn-cc goes in front of the compiler, and rewrites each .cu file on its way there.
function(_gpulearn_compile_with_gpulearn_cc target fast)
  if(NOT CMAKE_GENERATOR MATCHES "Make|Ninja")
    message(WARNING "gpulearn: with the ${CMAKE_GENERATOR} generator, ${target} can use gpulearn::launch "
                    "but not <<<>>>, and is not checked. Use Ninja or Makefiles.")
    return()
  endif()
  set(launcher ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:gpulearn::gpulearn-cc>)
  if(fast OR GPULEARN_FAST)
    list(APPEND launcher --fast)
  elseif(NOT TARGET gpulearn::gpulearn_checker)
    message(STATUS "gpulearn: checking is not available with this system or these flags; building ${target} fast")
    list(APPEND launcher --fast)
  else()
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES gpulearn::gpulearn_checker)
  endif()
  list(APPEND launcher --launch-compiler)
  set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES gpulearn::gpulearn_engine)
  add_dependencies(${target} gpulearn::gpulearn-cc)
endfunction()

function(_gpulearn_compile_cu_as_cxx target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  if(sources)
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

# In a project that enables CUDA by itself, the .cpp files of a target with .cu files must get the
# real runtime too, although no CUDA compiler sees them.
function(_gpulearn_follow_cuda_sources library)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    return()
  endif()
  set(has_cu "$<BOOL:$<FILTER:$<TARGET_PROPERTY:SOURCES>,INCLUDE,\\.cu$>>")
  set(host_file "$<AND:$<COMPILE_LANGUAGE:CXX>,${has_cu}>")
  target_compile_definitions(${library} INTERFACE "$<${host_file}:GPULEARN_TARGET_HAS_CUDA>")
  foreach(folder IN LISTS CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES)
    target_include_directories(${library} SYSTEM INTERFACE "$<${host_file}:${folder}>")
  endforeach()
endfunction()
