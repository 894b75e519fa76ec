crawltop_tests(USES export)
