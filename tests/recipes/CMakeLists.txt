add_compile_definitions(RECIPES_PATH="${PROJECT_SOURCE_DIR}/docs/recipes.md")
crawltop_tests(USES cli)
