# Not instrumented itself, and linked into every checked program.
add_library(
  gpulearn_checker STATIC
  access.cpp bounds.cpp buffers.cpp callbacks.cpp calls.cpp convergence.cpp counters.cpp duplicates.cpp
  findings.cpp host_heap.cpp observer.cpp ordering.cpp platform.cpp progress.cpp races.cpp running.cpp session.cpp
  spot.cpp streams.cpp unset.cpp ../report/json.cpp ../report/text.cpp)
add_library(gpulearn::gpulearn_checker ALIAS gpulearn_checker)
gpulearn_runtime_library(gpulearn_checker)
target_include_directories(gpulearn_checker PRIVATE ..)
target_link_libraries(gpulearn_checker INTERFACE gpulearn_engine)
add_dependencies(gpulearn-cc gpulearn_checker)
configure_file(prelude.hpp ${library_dir}/checker_prelude.hpp COPYONLY)
