crawltop_module(support USES base PkgConfig::CMOCKA)
