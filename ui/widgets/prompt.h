// A question on the bottom row, answered with a line of text or with y.
#pragma once

#include "ui/widgets/input.h"
#include "ui/work/crew.h"

typedef struct Board Board;
typedef struct Prompt Prompt;
typedef void (*PromptAction)(Board *board, Prompt *prompt);

struct Prompt {
    char *label;
    char *hint;    // shown while nothing is typed
    bool defaults; // the hint is then the answer
    bool yes_or_no;
    Input input;

    PromptAction accept;
    PromptAction change, cancel; // optional
    // Optional: how much of the text may be shown. The rest is masked.
    size_t (*plain_length)(const Prompt *prompt);
    void *context;
    GDestroyNotify free_context; // optional
    Errand *errand;              // optional: abandoned with the prompt
};

Prompt *Prompt_new(PromptAction accept, const char *format, ...) G_GNUC_PRINTF(2, 3);
void Prompt_free(Prompt *prompt);

// Without white space around it. It lasts as long as the prompt.
const char *Prompt_answer(Prompt *prompt);
void Prompt_draw(const Prompt *prompt, Rect area);
