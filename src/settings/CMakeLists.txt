crawltop_module(settings USES base)
