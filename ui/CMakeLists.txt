crawltop_module(ui USES monitor export PkgConfig::NCURSES)
