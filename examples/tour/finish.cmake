# Ends the tour. It runs each of PROGRAMS, which are checked builds, gathers their reports into one
# page in the BINARY folder, and says what to do next, from the SOURCE folder.
set(PAGE ${BINARY}/tour.html)
set(runs "")
foreach(program IN LISTS PROGRAMS)
  cmake_path(GET program STEM name)
  set(arguments "")
  unset(ENV{GPULEARN_GPU})
  if(name STREQUAL "vector_add")
    set(arguments 1000) # One size is enough for a picture.
    set(ENV{GPULEARN_GPU} t4)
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

file(RELATIVE_PATH build ${SOURCE} ${BINARY})
cmake_path(APPEND build "")
set(look "There is no page of these launches, because that needs the checker.")
if(PROGRAMS)
  file(WRITE ${PAGE} "${before}${runs}${after}")
  set(look "See which thread touched which element: open ${build}tour.html")
endif()
message("
==== What to do next
${look}
Try your own sizes: ${build}examples/saxpy 100 4 8
Write kernels yourself: cmake --workflow --preset exercises
Start with the code: read examples/README.md, and then examples/first/hello_world.cu")
