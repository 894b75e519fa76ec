crawltop_tests(USES page)

add_executable(parse_speed EXCLUDE_FROM_ALL ../bench/parse_speed.c)
target_link_libraries(parse_speed PRIVATE page)
