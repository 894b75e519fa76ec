# The man page, the completions and docs/options.md, all written from the table of options.
add_executable(write_manual main.c)
target_link_libraries(write_manual PRIVATE cli)
set(forms options.md crawltop.1 crawltop.bash _crawltop crawltop.fish)
add_custom_command(OUTPUT ${forms} crawltop.1.gz DEPENDS write_manual
                   COMMAND write_manual COMMAND gzip -9nkf crawltop.1)
add_custom_target(manual ALL DEPENDS ${forms})
add_custom_target(docs DEPENDS manual
                  COMMAND ${CMAKE_COMMAND} -E copy options.md ${PROJECT_SOURCE_DIR}/docs/)

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${here}/crawltop.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/crawltop.bash DESTINATION ${data}/bash-completion/completions RENAME crawltop)
install(FILES ${here}/crawltop.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks in one folder for a package's completions, and in another under /usr/local.
install(CODE [[
  set(zsh site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$" AND EXISTS /etc/debian_version)
    set(zsh vendor-completions)
  endif()]])
install(FILES ${here}/_crawltop DESTINATION "${data}/zsh/\${zsh}")
