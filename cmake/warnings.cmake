# Warnings for gpulearn's own programs. CMAKE_COMPILE_WARNING_AS_ERROR makes them errors.
function(gpulearn_warnings target)
  target_compile_options(
    ${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
endfunction()
