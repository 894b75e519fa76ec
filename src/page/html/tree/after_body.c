// The insertion modes after the body, and those of a frameset.
#include "page/html/tree/builder.h"

// Also "after after body".
void Mode_after_body(Builder *builder, Token *token) {
    bool spaces = token->type == TOKEN_TEXT && token->kind == TEXT_PLAIN && Token_is_blank(token);
    if (token->type == TOKEN_COMMENT) {
        const Open *parent = &builder->stack.entries[builder->mode == MODE_AFTER_BODY ? 1 : 0];
        Builder_insert_comment(builder, token, parent->node);
    } else if (spaces || token->type == TOKEN_DOCTYPE || Token_starts(token, TAG_HTML)) {
        Mode_in_body(builder, token);
    } else {
        Builder_reprocess(builder, MODE_IN_BODY, token); // where </html> leads to "after after"
    }
}

static void frameset_tag(Builder *builder, const Token *token) {
    if (Token_starts(token, TAG_FRAMESET)) {
        Builder_insert(builder, token);
    } else if (Token_starts(token, TAG_FRAME)) {
        Builder_insert_void(builder, token);
    } else if (Token_ends(token, TAG_FRAMESET)) {
        Stack_pop(&builder->stack);
        if (builder->stack.current->tag != TAG_FRAMESET)
            builder->mode = MODE_AFTER_FRAMESET;
    }
}

// Also "after frameset" and "after after frameset".
void Mode_in_frameset(Builder *builder, Token *token) {
    bool after_html = builder->mode == MODE_AFTER_AFTER_FRAMESET;
    if (token->type == TOKEN_TEXT) {
        Slice spaces = Token_only_spaces(token, builder->arena);
        if (after_html && spaces.start != spaces.end)
            Formatting_reconstruct(builder);
        Builder_insert_text(builder, spaces);
    } else if (token->type == TOKEN_COMMENT) {
        Builder_insert_comment(builder, token, after_html ? builder->stack.entries->node : NULL);
    } else if (Token_starts(token, TAG_HTML) || Token_starts(token, TAG_NOFRAMES)) {
        Mode_in_body(builder, token);
    } else if (builder->mode == MODE_IN_FRAMESET) {
        frameset_tag(builder, token);
    } else if (Token_ends(token, TAG_HTML)) {
        builder->mode = MODE_AFTER_AFTER_FRAMESET;
    }
}
