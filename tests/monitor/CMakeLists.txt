add_compile_definitions(DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs")
crawltop_tests(USES monitor)
