crawltop_module(cli USES crawl ui)
