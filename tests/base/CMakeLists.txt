crawltop_tests(USES base)
