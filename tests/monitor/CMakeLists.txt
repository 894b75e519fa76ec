crawltop_tests(USES monitor PkgConfig::CURL)
