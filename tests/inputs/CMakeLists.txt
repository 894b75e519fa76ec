pkg_check_modules(BROTLI_ENCODER REQUIRED IMPORTED_TARGET libbrotlienc)
crawltop_tests(USES cli PkgConfig::BROTLI_ENCODER)
