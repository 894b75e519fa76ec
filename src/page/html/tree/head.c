// The insertion modes from "initial" to "after head".
#include "page/html/tree/builder.h"

// Handles what these modes treat alike: white space, comments, DOCTYPEs, a repeated <html>, and
// the end tags that imply nothing. True if that was all of the token.
static bool handle_common(Builder *builder, Token *token) {
    Slice spaces = Token_take_spaces(token);
    if (builder->mode >= MODE_IN_HEAD)
        Builder_insert_text(builder, spaces);
    switch (token->type) {
    case TOKEN_COMMENT:
        Builder_insert_comment(builder, token, NULL);
        return true;
    case TOKEN_DOCTYPE:
        return true;
    case TOKEN_START:
        if (token->tag != TAG_HTML || builder->mode < MODE_BEFORE_HEAD)
            return false;
        Mode_in_body(builder, token);
        return true;
    case TOKEN_END:
        return token->tag != TAG_HEAD && token->tag != TAG_BODY && token->tag != TAG_HTML &&
               token->tag != TAG_BR;
    default:
        return Token_is_spent(token);
    }
}

void Mode_initial(Builder *builder, Token *token) {
    if (token->type == TOKEN_DOCTYPE) {
        Builder_read_doctype(builder, token);
        builder->mode = MODE_BEFORE_HTML;
    } else if (token->type == TOKEN_END || !handle_common(builder, token)) {
        builder->quirks = true;
        Builder_reprocess(builder, MODE_BEFORE_HTML, token);
    }
}

void Mode_before_html(Builder *builder, Token *token) {
    if (Token_starts(token, TAG_HTML)) {
        Builder_insert(builder, token);
        builder->mode = MODE_BEFORE_HEAD;
    } else if (!handle_common(builder, token)) {
        Builder_insert_implied(builder, TAG_HTML);
        Builder_reprocess(builder, MODE_BEFORE_HEAD, token);
    }
}

void Mode_before_head(Builder *builder, Token *token) {
    if (Token_starts(token, TAG_HEAD)) {
        builder->head = Builder_insert(builder, token);
        builder->mode = MODE_IN_HEAD;
    } else if (!handle_common(builder, token)) {
        builder->head = Builder_insert_implied(builder, TAG_HEAD);
        Builder_reprocess(builder, MODE_IN_HEAD, token);
    }
}

bool Head_content(Builder *builder, const Token *token) {
    if (Token_ends(token, TAG_TEMPLATE))
        Template_close(builder);
    else if (token->type != TOKEN_START || !Tag_is(token->tag, IS_HEAD_CONTENT))
        return false;
    else if (token->tag == TAG_TEMPLATE)
        Template_open(builder, token);
    else if (Tag_is(token->tag, IS_RAW))
        Builder_insert_raw(builder, token);
    else
        Builder_insert_void(builder, token);
    return true;
}

void Mode_in_head(Builder *builder, Token *token) {
    if (Head_content(builder, token) || handle_common(builder, token) ||
        Token_starts(token, TAG_HEAD))
        return;
    if (Token_starts(token, TAG_NOSCRIPT)) {
        Builder_insert(builder, token);
        builder->mode = MODE_IN_HEAD_NOSCRIPT;
        return;
    }
    Stack_pop(&builder->stack);
    Builder_reprocess(builder, MODE_AFTER_HEAD, token); // which ignores </head>
}

static bool allowed_in_noscript(Tag tag) {
    return tag == TAG_BASEFONT || tag == TAG_BGSOUND || tag == TAG_LINK || tag == TAG_META ||
           tag == TAG_NOFRAMES || tag == TAG_STYLE;
}

void Mode_in_head_noscript(Builder *builder, Token *token) {
    if (!Token_ends(token, TAG_NOSCRIPT)) {
        bool ignored = token->type == TOKEN_END
                           ? token->tag != TAG_BR
                           : token->tag == TAG_HEAD || token->tag == TAG_NOSCRIPT;
        if (ignored || handle_common(builder, token) ||
            (allowed_in_noscript(token->tag) && Head_content(builder, token)))
            return;
    }
    Stack_pop(&builder->stack);
    Builder_reprocess(builder, MODE_IN_HEAD, token); // which ignores </noscript>
}

void Mode_after_head(Builder *builder, Token *token) {
    if (token->tag == TAG_HEAD || handle_common(builder, token))
        return;
    if (Token_starts(token, TAG_BODY)) {
        Builder_insert(builder, token);
        builder->frameset_ok = false;
        builder->mode = MODE_IN_BODY;
    } else if (Token_starts(token, TAG_FRAMESET)) {
        Builder_insert(builder, token);
        builder->mode = MODE_IN_FRAMESET;
    } else if (Tag_is(token->tag, IS_HEAD_CONTENT)) {
        Stack_push(&builder->stack, builder->head, &builder->names->tags[TAG_HEAD], TAG_HEAD,
                   tag_infos[TAG_HEAD].traits);
        Head_content(builder, token);
        Stack_remove(&builder->stack, builder->head);
    } else {
        Builder_insert_implied(builder, TAG_BODY);
        Builder_reprocess(builder, MODE_IN_BODY, token);
    }
}
