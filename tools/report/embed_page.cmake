# Writes OUTPUT, a C++ file that holds page/page.html with its style and scripts in place.
set(folder ${CMAKE_CURRENT_LIST_DIR}/page)
file(READ ${folder}/page.html page)
file(READ ${folder}/page.css style)
file(GLOB script_files RELATIVE ${folder} ${folder}/*.js)
set(script "")
foreach(name IN LISTS script_files)
  file(READ ${folder}/${name} text)
  string(APPEND script "${text}")
endforeach()
string(REPLACE "/*STYLE*/" "${style}" page "${page}")
string(REPLACE "/*SCRIPT*/" "${script}" page "${page}")

string(HEX "${page}" digits)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT}
     "namespace gpulearn::report {\nextern const unsigned char page_template[] = {${bytes}0};\n}\n")
