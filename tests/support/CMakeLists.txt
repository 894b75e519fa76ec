crawltop_module(support USES base PkgConfig::CMOCKA EXCLUDE "/test_[^/]*$")
# Routes and options are written with only the members that matter.
target_compile_options(support PUBLIC -Wno-missing-field-initializers)
string(COMPARE NOTEQUAL "${CRAWLTOP_SANITIZE}" "" sanitized)
set_property(SOURCE process.c PROPERTY COMPILE_DEFINITIONS
             CRAWLTOP_PATH="${PROJECT_BINARY_DIR}/crawltop"
             CRAWLTOP_SANITIZED=${sanitized})
crawltop_test(support_site test_site.c PkgConfig::CURL support)
