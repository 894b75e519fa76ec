add_compile_definitions(SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
crawltop_tests(USES cli)
add_dependencies(cli_manual manual)
