crawltop_tests(USES ui PkgConfig::VTERM)

add_executable(ui_stage stage/stage.c stage/shop.c)
target_link_libraries(ui_stage PRIVATE ui)
target_compile_options(ui_stage PRIVATE -Wno-missing-field-initializers)
add_dependencies(ui_shared ui_stage crawltop)
target_compile_definitions(ui_shared PUBLIC STAGE_PATH="$<TARGET_FILE:ui_stage>"
                                            MANUAL_PATH="${PROJECT_SOURCE_DIR}/docs/dashboard.md")
