crawltop_tests()
