crawltop_module(cli USES crawl ui EXCLUDE "/main\\.c$")

add_executable(crawltop main.c)
target_link_libraries(crawltop PRIVATE cli)
set_target_properties(crawltop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                          OPTIMISED_AT_LINK ON)
