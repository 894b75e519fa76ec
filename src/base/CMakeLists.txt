crawltop_module(base USES PkgConfig::GLIB PkgConfig::CJSON PkgConfig::XXHASH Threads::Threads m)
