crawltop_tests(USES page)
