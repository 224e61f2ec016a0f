# An install that can be moved: nothing in it names the prefix.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gpulearn)
write_basic_package_version_file(gpulearn-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS gpulearn gpulearn-cc gpulearn_engine EXPORT gpulearn-targets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/gpulearn)
if(TARGET gpulearn_checker)
  install(TARGETS gpulearn_checker EXPORT gpulearn-targets DESTINATION ${CMAKE_INSTALL_LIBDIR}/gpulearn)
  install(FILES tools/checker/prelude.hpp DESTINATION ${CMAKE_INSTALL_LIBDIR}/gpulearn RENAME checker_prelude.hpp)
endif()
install(EXPORT gpulearn-targets NAMESPACE gpulearn:: DESTINATION ${package_dir})
install(DIRECTORY include/gpulearn TYPE INCLUDE)
install(FILES cmake/gpulearn-config.cmake cmake/gpulearn-functions.cmake cmake/gpulearn-backend.cmake
              cmake/gpu_probe.cu ${PROJECT_BINARY_DIR}/gpulearn-config-version.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)
