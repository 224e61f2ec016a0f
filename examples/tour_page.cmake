# Runs each of PROGRAMS, which are checked builds, and gathers their reports into one PAGE.
set(runs "")
foreach(program IN LISTS PROGRAMS)
  cmake_path(GET program STEM name)
  set(arguments "")
  if(name STREQUAL "vector_add")
    set(arguments 1000) # One size is enough for a picture.
  endif()
  set(ENV{GPULEARN_REPORT} ${PAGE})
  execute_process(COMMAND ${program} ${arguments} RESULT_VARIABLE status OUTPUT_VARIABLE output
                  ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${name} failed:\n${output}")
  endif()

  # A page has its run on one line.
  file(READ ${PAGE} page)
  string(FIND "${page}" "\n<script class=\"run\"" start)
  string(SUBSTRING "${page}" 0 ${start} before)
  string(SUBSTRING "${page}" ${start} -1 rest)
  string(FIND "${rest}" "</script>" end)
  math(EXPR end "${end} + 9")
  string(SUBSTRING "${rest}" 0 ${end} run)
  string(SUBSTRING "${rest}" ${end} -1 after)
  string(APPEND runs "${run}")
endforeach()
file(WRITE ${PAGE} "${before}${runs}${after}")
message("\nSee which thread touched which element: open ${PAGE}")
