pkg_check_modules(BROTLI_ENCODER REQUIRED IMPORTED_TARGET libbrotlienc)
crawltop_tests(USES crawl PkgConfig::BROTLI_ENCODER)
