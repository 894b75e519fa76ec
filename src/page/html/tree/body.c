// The "in body" insertion mode, but for its start tags.
#include "page/html/tree/builder.h"

ALWAYS_INLINE void insert_text(Builder *builder, const Token *token) {
    Slice text =
        token->kind == TEXT_PLAIN ? token->text : Token_replace_nul(token, "", builder->arena);
    if (text.start == text.end)
        return;
    Formatting_reconstruct(builder);
    Builder_insert_text(builder, text);
    if (builder->frameset_ok)
        builder->frameset_ok = Token_is_blank(token);
}

void Body_other_end_tag(Builder *builder, const Token *token) {
    uint32_t place = Builder_name(builder, token)->topmost[0];
    if (place >= builder->stack.current->special)
        Stack_pop_from(&builder->stack, place);
}

static void close_form(Builder *builder) {
    Stack *stack = &builder->stack;
    if (Builder_in_template(builder)) {
        Stack_pop_from(stack, Stack_in_scope(stack, TAG_FORM));
        return;
    }
    const xmlNode *form = g_steal_pointer(&builder->form);
    if (form && Stack_place_of(form) >= stack->current->scope) {
        Stack_pop_implied(stack, TAG_OTHER);
        Stack_remove(stack, form);
    }
}

static void close_heading(Builder *builder) {
    uint32_t nearest = 0;
    for (Tag tag = TAG_H1; tag <= TAG_H6; tag++)
        nearest = MAX(nearest, Stack_in_scope(&builder->stack, tag));
    Stack_pop_from(&builder->stack, nearest);
}

static void end_tag(Builder *builder, Token *token) {
    Stack *stack = &builder->stack;
    switch (token->tag) {
    case TAG_TEMPLATE:
        Template_close(builder);
        break;
    case TAG_BODY:
    case TAG_HTML:
        if (Stack_in_scope(stack, TAG_BODY))
            builder->mode = token->tag == TAG_BODY ? MODE_AFTER_BODY : MODE_AFTER_AFTER_BODY;
        break;
    case TAG_FORM:
        close_form(builder);
        break;
    case TAG_P:
        if (!Stack_in_button_scope(stack, TAG_P))
            Builder_insert_implied(builder, TAG_P);
        Stack_pop_from(stack, Stack_find(stack, TAG_P));
        break;
    case TAG_LI:
        Stack_pop_from(stack, Stack_in_list_item_scope(stack, TAG_LI));
        break;
    case TAG_BUTTON:
    case TAG_DD:
    case TAG_DT:
    case TAG_LISTING:
    case TAG_PRE:
    case TAG_SELECT:
        Stack_pop_from(stack, Stack_in_scope(stack, token->tag));
        break;
    case TAG_APPLET:
    case TAG_MARQUEE:
    case TAG_OBJECT:
        if (Stack_pop_from(stack, Stack_in_scope(stack, token->tag)))
            Formatting_clear_to_marker(builder);
        break;
    case TAG_BR:
        Formatting_reconstruct(builder);
        Builder_insert_implied(builder, TAG_BR);
        Stack_pop(stack);
        builder->frameset_ok = false;
        break;
    default:
        if (Tag_is(token->tag, IS_FORMATTING))
            Formatting_close(builder, token);
        else if (Tag_is(token->tag, IS_BLOCK))
            Stack_pop_from(stack, Stack_in_scope(stack, token->tag));
        else if (Tag_is(token->tag, IS_HEADING))
            close_heading(builder);
        else
            Body_other_end_tag(builder, token);
    }
}

void Mode_in_body(Builder *builder, Token *token) {
    if (token->type == TOKEN_TEXT)
        insert_text(builder, token);
    else if (token->type == TOKEN_START)
        Body_start_tag(builder, token);
    else if (token->type == TOKEN_END)
        end_tag(builder, token);
    else if (token->type == TOKEN_COMMENT)
        Builder_insert_comment(builder, token, NULL);
}
