crawltop_module(net USES base PkgConfig::CURL PkgConfig::UV PkgConfig::ZLIB PkgConfig::ZSTD PkgConfig::BROTLI)
