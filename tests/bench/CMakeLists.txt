# `bench` builds the programs that bench.py runs.
add_executable(bare_curl EXCLUDE_FROM_ALL bare_curl.c)
target_link_libraries(bare_curl PRIVATE PkgConfig::CURL PkgConfig::GLIB)
add_custom_target(bench)
add_dependencies(bench crawltop bare_curl parse_speed store_scale)
