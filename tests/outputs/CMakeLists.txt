crawltop_tests(USES PkgConfig::CURL $<TARGET_NAME_IF_EXISTS:PkgConfig::MONGOC>)
