// One line of text being typed, with the shell's editing keys.
#pragma once

#include "ui/screen/canvas.h"
#include "ui/screen/key.h"

typedef struct {
    GString *text;
    size_t cursor; // in bytes
} Input;

void Input_init(Input *input, const char *text);
void Input_clear(Input *input);
void Input_set(Input *input, const char *text);
// False if the key means nothing to it.
bool Input_type(Input *input, const Key *key);

typedef struct {
    const char *hint; // shown while there is no text
    size_t plain;     // if `secret`, the bytes before the part that is masked
    bool secret, focused;
    Role ground;
} InputLook;

// Scrolls sideways to keep the cursor on show.
void Input_draw(const Input *input, Rect area, const InputLook *look);
