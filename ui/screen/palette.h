// Fits a theme to what the terminal can show. Like curses, there is one for the process, and it
// belongs to the dashboard's thread.
#pragma once

#include "ui/screen/theme.h"

// Call it once the terminal is open. With `ascii`, lines and blocks are drawn as punctuation.
void Palette_use(const Theme *theme, bool ascii);
// Makes curses write in `role`, on the background of `ground`.
void Palette_apply(Role role, Role ground);

bool Palette_is_ascii(void);
// Whether blocks of colour can stand in for letters.
bool Palette_is_rich(void);
