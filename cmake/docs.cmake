# The `docs` target: the manual as a site, in html/ of the build folder. docs/site/ has its parts.
find_package(Doxygen QUIET)
if(NOT DOXYGEN_FOUND)
  add_custom_target(
    docs
    COMMAND ${CMAKE_COMMAND} -E echo "gpulearn: the docs need Doxygen; install it and try again"
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
  return()
endif()

block()
  set(site ${PROJECT_SOURCE_DIR}/docs/site)
  set(stage ${PROJECT_BINARY_DIR}/site)
  set(html ${PROJECT_BINARY_DIR}/html)

  find_file(GPULEARN_DOCS_THEME doxygen-awesome.css PATH_SUFFIXES share/doxygen-awesome-css
            DOC "doxygen-awesome.css, the theme of the manual")
  set(DOXYGEN_HTML_EXTRA_FILES ${site}/site.js)
  if(GPULEARN_DOCS_THEME)
    cmake_path(REMOVE_EXTENSION GPULEARN_DOCS_THEME OUTPUT_VARIABLE theme)
    set(DOXYGEN_HTML_EXTRA_STYLESHEET ${theme}.css ${theme}-sidebar-only.css)
    list(APPEND DOXYGEN_HTML_EXTRA_FILES ${theme}-darkmode-toggle.js)
    set(theme_script [[<script src="$relpath^doxygen-awesome-darkmode-toggle.js"></script>]])
  else()
    set(advice COMMAND ${CMAKE_COMMAND} -E echo "gpulearn: this is Doxygen's plain theme. For a better one,"
               "install the package doxygen-awesome-css, or set GPULEARN_DOCS_THEME to its doxygen-awesome.css")
  endif()
  list(APPEND DOXYGEN_HTML_EXTRA_STYLESHEET ${site}/site.css)
  configure_file(${site}/header.html docs-header.html @ONLY)

  set(DOXYGEN_PROJECT_BRIEF "Learn CUDA, with or without a GPU")
  set(DOXYGEN_HTML_HEADER ${PROJECT_BINARY_DIR}/docs-header.html)
  set(DOXYGEN_LAYOUT_FILE ${site}/layout.xml)
  set(DOXYGEN_GENERATE_TREEVIEW YES)
  set(DOXYGEN_TREEVIEW_WIDTH 300)
  set(DOXYGEN_DISABLE_INDEX YES)
  set(DOXYGEN_SEARCHENGINE NO) # It finds only the starts of names; site.js searches the text too.
  set(DOXYGEN_USE_MDFILE_AS_MAINPAGE ${stage}/README.md)
  set(DOXYGEN_STRIP_FROM_PATH ${stage}/gpulearn ${stage})
  set(DOXYGEN_STRIP_FROM_INC_PATH ${stage})
  set(DOXYGEN_AUTOLINK_SUPPORT NO)
  set(DOXYGEN_EXCLUDE_SYMBOLS "GPULEARN_*")
  set(DOXYGEN_HIDE_SCOPE_NAMES YES)
  set(DOXYGEN_INLINE_INFO NO)
  set(DOXYGEN_JAVADOC_AUTOBRIEF YES)
  set(DOXYGEN_PREDEFINED GPULEARN_BACKEND_CUDA __CUDACC__)
  set(DOXYGEN_SHOW_USED_FILES NO)
  set(DOXYGEN_SORT_MEMBER_DOCS NO)
  set(DOXYGEN_VERBATIM_HEADERS NO)
  set(DOXYGEN_HAVE_DOT NO)
  set(DOXYGEN_QUIET YES)
  set(DOXYGEN_WARN_AS_ERROR FAIL_ON_WARNINGS)

  add_custom_target(
    docs_stage
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage} ${html}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSTAGE=${stage} -DHTML=${html} -P ${site}/pages.cmake
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSTAGE=${stage} -P ${site}/reference.cmake
    COMMENT "Preparing the pages and the headers"
    VERBATIM)
  doxygen_add_docs(docs_doxygen ${stage} COMMENT "Running Doxygen")
  add_dependencies(docs_doxygen docs_stage)
  add_custom_target(
    docs
    COMMAND ${CMAKE_COMMAND} -DHTML=${html} -P ${site}/finish.cmake
    ${advice}
    COMMENT "Checking the links, and indexing the text"
    VERBATIM)
  add_dependencies(docs docs_doxygen)
endblock()
