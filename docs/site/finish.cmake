# Checks every link, anchor and picture of the site in HTML, and writes the text that site.js searches.
cmake_minimum_required(VERSION 3.25)

file(GLOB pages RELATIVE "${HTML}" "${HTML}/*.html")
file(GLOB scripts RELATIVE "${HTML}" "${HTML}/*.js")
foreach(page IN LISTS pages)
  file(READ "${HTML}/${page}" text_of_${page})
endforeach()

function(check_link page link)
  if(link MATCHES "^[a-z]+:")
    return()
  endif()
  string(REGEX MATCH "^([^#]*)#?(.*)" unused "${link}")
  set(file "${CMAKE_MATCH_1}")
  set(anchor "${CMAKE_MATCH_2}")
  if(file STREQUAL "")
    set(file ${page})
  endif()
  if(NOT EXISTS "${HTML}/${file}")
    message(SEND_ERROR "${page}: the link to ${link} finds no file")
  elseif(NOT anchor STREQUAL "" AND NOT "${text_of_${file}}" MATCHES " (id|name)=\"${anchor}\"")
    message(SEND_ERROR "${page}: the link to ${link} finds no such anchor")
  endif()
endfunction()

set(index "")
foreach(page IN LISTS pages)
  set(text "${text_of_${page}}")
  string(REGEX MATCHALL " (href|src)=\"[^\";]*\"" links "${text}")
  list(REMOVE_DUPLICATES links)
  list(TRANSFORM links REPLACE "^[^\"]*\"(.*)\"$" "\\1")
  foreach(link IN LISTS links)
    check_link(${page} "${link}")
  endforeach()

  if(page MATCHES "^(class|struct|namespace)|_8hpp" AND text MATCHES "detail::[A-Za-z_]*|Where where")
    message(SEND_ERROR "${page}: the reference shows ${CMAKE_MATCH_0}; "
                       "say in docs/site/reference.cmake what a caller sees instead")
  endif()

  # Lists of names would only repeat what the other pages say.
  if(NOT page MATCHES "^(annotated|classes|files|functions|namespacemembers|namespaces|pages|dir_)|-members"
     AND text MATCHES "<div class=\"header\">.*<!-- contents -->")
    string(REPLACE "\\" "\\\\" text "${CMAKE_MATCH_0}")
    string(REPLACE "\n" "\\n" text "${text}")
    string(REPLACE "'" "\\'" text "${text}")
    string(APPEND index "'${page}': '${text}',\n")
  endif()
endforeach()

# The side bar's links are in scripts.
foreach(script IN LISTS scripts)
  file(READ "${HTML}/${script}" text)
  string(REGEX MATCHALL "\", \"[A-Za-z0-9_-]+\\.html[^\"]*" links "${text}")
  list(TRANSFORM links REPLACE "^\", \"" "")
  foreach(link IN LISTS links)
    check_link(${script} "${link}")
  endforeach()
endforeach()

file(WRITE "${HTML}/site-text.js" "window.siteText = {\n${index}};\n")
message("The manual is ${HTML}/index.html")
