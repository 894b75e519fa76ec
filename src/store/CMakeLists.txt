crawltop_module(store USES base PkgConfig::SQLITE PkgConfig::ZSTD)
