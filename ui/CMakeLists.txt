crawltop_module(ui USES monitor export page PkgConfig::NCURSES)
target_compile_definitions(ui PRIVATE NCURSES_WIDECHAR=1)

# The shipped themes are compiled in, so that the binary needs no file beside it.
file(GLOB themes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/themes/*.theme)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${themes})
foreach(theme ${themes})
  get_filename_component(name ${theme} NAME_WE)
  file(READ ${theme} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text ${bytes})
  string(APPEND rows "{\"${name}\", \"${text}\"},\n")
endforeach()
file(GENERATE OUTPUT shipped_themes.inc CONTENT "${rows}")
target_include_directories(ui PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

install(FILES ${themes} DESTINATION ${CMAKE_INSTALL_DATADIR}/crawltop/themes)
