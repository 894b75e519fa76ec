crawltop_module(monitor USES settings store PkgConfig::MHD PkgConfig::UV)
