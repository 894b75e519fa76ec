#include "ui/widgets/prompt.h"

Prompt *Prompt_new(PromptAction accept, const char *format, ...) {
    Prompt *prompt = g_new0(Prompt, 1);
    va_list arguments;
    va_start(arguments, format);
    prompt->label = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    prompt->accept = accept;
    Input_init(&prompt->input, NULL);
    return prompt;
}

void Prompt_free(Prompt *prompt) {
    Errand_abandon(&prompt->errand);
    if (prompt->free_context && prompt->context)
        prompt->free_context(prompt->context);
    Input_clear(&prompt->input);
    g_free(prompt->label);
    g_free(prompt->hint);
    g_free(prompt);
}

const char *Prompt_answer(Prompt *prompt) {
    Input_set(&prompt->input, g_strstrip(prompt->input.text->str));
    return prompt->input.text->len == 0 && prompt->defaults ? prompt->hint
                                                            : prompt->input.text->str;
}

void Prompt_draw(const Prompt *prompt, Rect area) {
    Line label = {0};
    Line_add(&label, prompt->yes_or_no ? ROLE_WARNING : ROLE_FOCUS, prompt->label);
    if (prompt->yes_or_no) {
        Canvas_put(area, &label, ALIGN_PATH, ROLE_BAR);
        return;
    }
    Line_add(&label, ROLE_FOCUS, ": ");
    Canvas_put(Rect_take_left(&area, MIN(label.width, area.width * 2 / 3)), &label, ALIGN_PATH,
               ROLE_BAR);
    InputLook look = {.hint = prompt->hint,
                      .secret = prompt->plain_length != NULL,
                      .plain = prompt->plain_length ? prompt->plain_length(prompt) : 0,
                      .focused = true,
                      .ground = ROLE_BAR};
    Input_draw(&prompt->input, area, &look);
}
