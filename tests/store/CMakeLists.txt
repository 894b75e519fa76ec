crawltop_tests(USES store)
