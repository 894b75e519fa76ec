// The standard has a token for each character. Here text comes in runs, which a mode may split.
#include "page/html/tree/builder.h"

Slice Token_take_spaces(Token *token) {
    if (token->type != TOKEN_TEXT)
        return (Slice){NULL, NULL};
    const char *start = token->text.start;
    token->text = Slice_skip_spaces(token->text);
    return (Slice){start, token->text.start};
}

bool Token_is_spent(const Token *token) {
    return token->type == TOKEN_TEXT && token->text.start == token->text.end;
}

bool Token_is_blank(const Token *token) {
    for (const char *at = token->text.start; at < token->text.end; at++)
        if (*at && !Byte_is_space(*at))
            return false;
    return true;
}

Slice Token_replace_nul(const Token *token, const char *replacement, Arena *arena) {
    if (token->kind == TEXT_PLAIN)
        return token->text;
    char *start = Arena_take(arena, Slice_length(token->text) * (strlen(replacement) + 1) + 1);
    char *out = start;
    for (const char *at = token->text.start; at < token->text.end; at++) {
        if (*at)
            *out++ = *at;
        else
            out = stpcpy(out, replacement);
    }
    return (Slice){start, out};
}

Slice Token_only_spaces(const Token *token, Arena *arena) {
    char *start = Arena_take(arena, Slice_length(token->text)), *out = start;
    for (const char *at = token->text.start; at < token->text.end; at++)
        if (Byte_is_space(*at))
            *out++ = *at;
    return (Slice){start, out};
}
