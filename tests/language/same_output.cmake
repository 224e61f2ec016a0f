# Runs COMMAND, and fails unless it prints exactly the file EXPECTED.
execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
file(READ "${EXPECTED}" expected)
if(NOT actual STREQUAL expected)
  message("${actual}")
  message(FATAL_ERROR "The output above differs from ${EXPECTED}")
endif()
