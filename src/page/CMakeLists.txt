crawltop_module(page USES base PkgConfig::XML PkgConfig::ICU)
