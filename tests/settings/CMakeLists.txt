crawltop_tests(USES settings)
