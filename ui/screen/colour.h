// Colours, as numbers in the 256-colour palette that terminals share. Any thread.
#pragma once

#include <stdbool.h>

enum { COLOUR_DEFAULT = -1 };

// Reads `default`, a name, a number, or #rrggbb, which becomes the nearest in the palette.
bool Colour_parse(const char *word, int *colour);
// What stands for `colour` on a terminal with `available` colours: 8, 16, 256 or all of RGB.
int Colour_for_terminal(int colour, int available);
