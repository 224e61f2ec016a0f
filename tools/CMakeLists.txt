# The tools run on every build and in every simulated thread, so they are always optimised. Each is
# compiled as one file, which reads the standard headers once instead of a dozen times.
function(gpulearn_tool target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_options(${target} PRIVATE -O2)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(PROJECT_IS_TOP_LEVEL)
    gpulearn_warnings(${target})
  endif()
endfunction()

add_subdirectory(cc)
