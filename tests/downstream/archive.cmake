# Packs gpulearn, unpacks it somewhere else, and uses only what the archive holds.
set(work "${BINARY}/tests/downstream/archive")
set(elsewhere "${work}/somewhere else")
file(REMOVE_RECURSE "${work}")
execute_process(COMMAND ${CMAKE_CPACK_COMMAND} -B "${work}" WORKING_DIRECTORY "${BINARY}" COMMAND_ERROR_IS_FATAL ANY)
file(GLOB archive "${work}/gpulearn-*.tar.gz")
file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${elsewhere}")
file(GLOB root "${elsewhere}/gpulearn-*")

function(expect source wanted_status wanted_words)
  execute_process(COMMAND "${root}/bin/gpulearn-cc" "${source}" -o program -run WORKING_DIRECTORY "${work}"
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL wanted_status OR NOT output MATCHES "${wanted_words}")
    message(FATAL_ERROR "${source} gave status ${status}, and:\n${output}")
  endif()
endfunction()

set(examples "${root}/share/gpulearn/examples")
expect("${examples}/hello_world.cu" 0 "Hello World!")
if(CHECKS)
  file(WRITE "${work}/lab.cu" "__global__ void k(int* p) { p[threadIdx.x] = 1; }\n"
                              "int main() { int* p; cudaMalloc(&p, 12); k<<<1, 4>>>(p); cudaFree(p); }\n")
  expect(lab.cu 66 "lab.cu:1: error: .out-of-bounds. block 0, thread 3")
endif()
foreach(file "${examples}/gpulearn.ipynb" "${examples}/gpulearn.hpp" "${root}/share/doc/gpulearn/docs/checker.md")
  if(NOT EXISTS "${file}")
    message(FATAL_ERROR "The archive lacks ${file}")
  endif()
endforeach()
