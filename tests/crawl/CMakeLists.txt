crawltop_tests(USES crawl)
