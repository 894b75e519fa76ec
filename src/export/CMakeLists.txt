crawltop_module(export USES settings store page)
