# Draws the ladders' tables as a bar chart: cmake -DTABLES=ladders.txt -DCHART=ladders.svg -P chart.cmake
set(bars_at 250) # Pixels. A bar has 3 for each percent of its ceiling.
set(y 6)
set(shapes "")

macro(add_text x style words)
  string(REPLACE "&" "&amp;" safe "${words}")
  string(REPLACE "<" "&lt;" safe "${safe}")
  string(APPEND shapes "<text x=\"${x}\" y=\"${y}\" ${style}>${safe}</text>\n")
endmacro()

file(STRINGS ${TABLES} lines)
foreach(line IN LISTS lines)
  if(line MATCHES "^(.+, on the .+):$")
    set(title "${CMAKE_MATCH_1}")
    math(EXPR y "${y} + 30")
    add_text(16 "font-weight=\"bold\" font-size=\"14\"" "${title}")
    math(EXPR y "${y} + 4")
  elseif(line MATCHES " ms +([A-Z]+/s)  share")
    set(unit ${CMAKE_MATCH_1})
  elseif(line MATCHES "^  (.*[^ ]) +([0-9.]+) +([0-9.]+) +([0-9]+)\\.([0-9])% \\|")
    set(name "${CMAKE_MATCH_1}")
    set(figures "${CMAKE_MATCH_2} ms, ${CMAKE_MATCH_3} ${unit}")
    math(EXPR width "1 + (${CMAKE_MATCH_4} * 10 + ${CMAKE_MATCH_5}) * 3 / 10")
    set(colour "#e69f00") # NVIDIA's libraries.
    if(name MATCHES "^[0-9]")
      set(colour "#0072b2")
    elseif(name MATCHES "^ceiling")
      set(colour "#999999")
    endif()
    math(EXPR top "${y} + 7")
    math(EXPR y "${y} + 19")
    math(EXPR after "${bars_at} + ${width} + 6")
    add_text(16 "" "${name}")
    string(APPEND shapes "<rect x=\"${bars_at}\" y=\"${top}\" width=\"${width}\" height=\"15\" fill=\"${colour}\"/>\n")
    add_text(${after} "fill=\"#555555\"" "${figures}")
  endif()
endforeach()

if(NOT shapes MATCHES "<rect")
  message(FATAL_ERROR "${TABLES} holds no table: save what the `ladders` target prints")
endif()
math(EXPR height "${y} + 20")
file(WRITE ${CHART}
     "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"${height}\" viewBox=\"0 0 760 ${height}\" "
     "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"760\" height=\"${height}\" fill=\"#ffffff\"/>\n"
     "${shapes}</svg>\n")
