crawltop_module(crawl USES settings net page store export monitor PkgConfig::PSL)
