// A program on a pseudo-terminal, seen through libvterm as a user would see it. It lasts until the
// test ends (see support/lab.h).
#pragma once

#include "support/process.h"

#include <vterm.h>

typedef struct Screen Screen;

typedef struct {
    int columns, rows;              // 80 by 24 if zero
    const char *const *environment; // over TERM=tmux-256color
    const char *program;            // another than crawltop
} ScreenOptions;

// SCREEN(({.columns = 130, .rows = 36}), "open", "c.crawl")
#define SCREEN(options, ...) Screen_start(&(ScreenOptions)UNWRAP options, WORDS(__VA_ARGS__))
// The same for a scene of stage/stage.c, once it is on show.
#define STAGE(options, ...) Screen_stage(&(ScreenOptions)UNWRAP options, WORDS(__VA_ARGS__))
#define UNWRAP(...) __VA_ARGS__
#define STANDARD ({0})
#define WIDE ({130, 36})

#define ENTER "\r"
#define ESC "\x1b"
#define DOWN "\x1bOB"
#define RIGHT "\x1bOC"
#define PAGE_DOWN "\x1b[6~"

Screen *Screen_start(const ScreenOptions *options, const char *const *arguments);
Screen *Screen_stage(const ScreenOptions *options, const char *const *arguments);
Process *Screen_process(const Screen *screen);
void Screen_type(Screen *screen, const char *keys);
void Screen_resize(Screen *screen, int columns, int rows);
void Screen_hang_up(Screen *screen);
// Reads the terminal until the program ends, and returns its status.
int Screen_wait_for_end(Screen *screen);

// What is on show now, a line for each row.
const char *Screen_text(Screen *screen);
// Every byte that the program has written.
const char *Screen_output(Screen *screen);
// Whether the modes and the screen are as a shell expects them.
bool Screen_is_restored(Screen *screen);

// Patterns are regular expressions, in which a run of spaces stands for one space or more, and ^
// and $ for a row's ends. Each waits until it holds.
#define assert_shows(screen, ...) Screen_await(screen, WORDS(__VA_ARGS__), true, __FILE__, __LINE__)
#define assert_hides(screen, ...)                                                                  \
    Screen_await(screen, WORDS(__VA_ARGS__), false, __FILE__, __LINE__)
// The look of the first cell of a match, as "FOREGROUND BACKGROUND", each a number or `-`, then
// " bold" and " reverse".
#define assert_look(screen, pattern, look)                                                         \
    Screen_await_look(screen, pattern, look, __FILE__, __LINE__)

void Screen_await(Screen *screen, const char *const *patterns, bool shown, const char *file,
                  int line);
void Screen_await_look(Screen *screen, const char *pattern, const char *look, const char *file,
                       int line);
