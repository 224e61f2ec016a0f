add_library(gpulearn_rewriter STATIC device_code.cpp launches.cpp lexer.cpp lockstep.cpp nvcc_rules.cpp
                                     outline.cpp rewrite.cpp unsupported.cpp variables.cpp)
target_include_directories(gpulearn_rewriter INTERFACE .)

add_executable(gpulearn-cc build.cpp includes.cpp main.cpp options.cpp system.cpp toolchain.cpp)
add_executable(gpulearn::gpulearn-cc ALIAS gpulearn-cc)
target_link_libraries(gpulearn-cc PRIVATE gpulearn_rewriter)

add_library(gpulearn_engine STATIC engine.cpp)
add_library(gpulearn::gpulearn_engine ALIAS gpulearn_engine)
target_compile_definitions(gpulearn_engine PRIVATE GPULEARN_SIM_LIBRARY)
# The engine reads thread-local variables at every switch of threads; this makes each one instruction.
target_compile_options(gpulearn_engine PRIVATE -ftls-model=initial-exec)
target_include_directories(gpulearn_engine PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_dependencies(gpulearn-cc gpulearn_engine)

foreach(target gpulearn_rewriter gpulearn-cc gpulearn_engine)
  gpulearn_tool(${target})
endforeach()

file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/gpulearn)
target_compile_definitions(
  gpulearn-cc PRIVATE GPULEARN_VERSION="${PROJECT_VERSION}" GPULEARN_DEFAULT_CXX="${CMAKE_CXX_COMPILER}"
                      GPULEARN_BIN_TO_INCLUDE="${to_include}" GPULEARN_BIN_TO_LIB="${to_lib}")

# The build tree has the layout of an install, so gpulearn-cc finds its files the same way in both.
set(bin ${PROJECT_BINARY_DIR}/bin)
set_target_properties(gpulearn-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${bin}>)
cmake_path(SET library_dir NORMALIZE ${bin}/${to_lib})
set_target_properties(gpulearn_engine PROPERTIES ARCHIVE_OUTPUT_DIRECTORY $<1:${library_dir}>)
cmake_path(SET include_dir NORMALIZE ${bin}/${to_include})
if(NOT EXISTS ${include_dir}/gpulearn)
  file(MAKE_DIRECTORY ${include_dir})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/gpulearn ${include_dir}/gpulearn SYMBOLIC)
endif()
