// <template>, and the "in template" insertion mode.
#include "page/html/tree/builder.h"

static void set_template_mode(Builder *builder, Mode mode) {
    Stack *stack = &builder->stack;
    stack->entries[Stack_find(stack, TAG_TEMPLATE)].template_mode = (uint8_t)mode;
    builder->mode = mode;
}

void Template_open(Builder *builder, const Token *token) {
    xmlNode *template = Builder_insert(builder, token);
    template->psvi = Dom_node(&builder->dom, XML_DOCUMENT_FRAG_NODE, NULL);
    Formatting_push_marker(builder);
    builder->frameset_ok = false;
    set_template_mode(builder, MODE_IN_TEMPLATE);
}

void Template_close(Builder *builder) {
    if (!Builder_in_template(builder))
        return;
    Stack_pop_from(&builder->stack, Stack_find(&builder->stack, TAG_TEMPLATE));
    Formatting_clear_to_marker(builder);
    Builder_reset_mode(builder);
}

static Mode mode_for_first_tag(Tag tag) {
    switch (tag) {
    case TAG_COL:
        return MODE_IN_COLUMN_GROUP;
    case TAG_TR:
        return MODE_IN_TABLE_BODY;
    case TAG_TD:
    case TAG_TH:
        return MODE_IN_ROW;
    default:
        return Tag_is(tag, IS_TABLE_PART) ? MODE_IN_TABLE : MODE_IN_BODY;
    }
}

void Mode_in_template(Builder *builder, Token *token) {
    if (Head_content(builder, token) || token->type == TOKEN_END)
        return;
    if (token->type == TOKEN_START) {
        set_template_mode(builder, mode_for_first_tag(token->tag));
        Builder_reprocess(builder, builder->mode, token);
    } else {
        Mode_in_body(builder, token);
    }
}
