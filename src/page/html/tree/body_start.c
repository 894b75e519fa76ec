// Start tags in the "in body" insertion mode.
#include "page/html/tree/builder.h"

static void close_paragraph(Builder *builder) {
    Stack_pop_from(&builder->stack, Stack_in_button_scope(&builder->stack, TAG_P));
}

static xmlNode *insert_block(Builder *builder, const Token *token) {
    close_paragraph(builder);
    return Builder_insert(builder, token);
}

static xmlNode *insert_inline(Builder *builder, const Token *token) {
    Formatting_reconstruct(builder);
    return Builder_insert(builder, token);
}

// False if none was in scope.
static bool close_in_scope(Builder *builder, Tag tag) {
    return Stack_pop_from(&builder->stack, Stack_in_scope(&builder->stack, tag));
}

static void start_body_or_frameset(Builder *builder, const Token *token) {
    Stack *stack = &builder->stack;
    if (!Stack_find(stack, TAG_BODY) || Builder_in_template(builder))
        return;
    if (token->tag == TAG_BODY) {
        builder->frameset_ok = false;
        Builder_merge_attributes(builder, token, OWNER_BODY);
    } else if (builder->frameset_ok) {
        Dom_detach(&builder->dom, builder->owners[OWNER_BODY].element);
        Stack_pop_from(stack, Stack_find(stack, TAG_BODY));
        Builder_insert(builder, token);
        builder->mode = MODE_IN_FRAMESET;
    }
}

static void start_heading(Builder *builder, const Token *token) {
    close_paragraph(builder);
    if (builder->stack.current->traits & IS_HEADING)
        Stack_pop(&builder->stack);
    Builder_insert(builder, token);
}

static void start_form(Builder *builder, const Token *token) {
    if (Builder_in_template(builder))
        insert_block(builder, token);
    else if (!builder->form)
        builder->form = insert_block(builder, token);
}

static void start_list_item(Builder *builder, const Token *token) {
    Stack *stack = &builder->stack;
    uint32_t place = stack->current->list_barrier;
    Tag open = stack->entries[place].tag;
    if (token->tag == TAG_LI ? open == TAG_LI : open == TAG_DD || open == TAG_DT)
        Stack_pop_from(stack, place);
    insert_block(builder, token);
}

static void start_formatting(Builder *builder, const Token *token) {
    Formatting *link = token->tag == TAG_A ? Formatting_find(builder, TAG_A) : NULL;
    if (link) {
        const xmlNode *element = link->node;
        Formatting_close(builder, token);
        link = Formatting_find_element(builder, element);
        if (link)
            Formatting_remove(builder, link);
        Stack_remove(&builder->stack, element);
    } else if (token->tag == TAG_NOBR) {
        Formatting_reconstruct(builder);
        if (Stack_in_scope(&builder->stack, TAG_NOBR))
            Formatting_close(builder, token);
    }
    Formatting_push(builder, token, insert_inline(builder, token));
}

static void start_option(Builder *builder, const Token *token) {
    Stack *stack = &builder->stack;
    if (Stack_in_scope(stack, TAG_SELECT))
        Stack_pop_implied(stack, token->tag == TAG_OPTION ? TAG_OPTGROUP : TAG_OTHER);
    else if (stack->current->tag == TAG_OPTION)
        Stack_pop(stack);
    insert_inline(builder, token);
}

static void start_ruby_part(Builder *builder, const Token *token) {
    bool inside_rtc = token->tag == TAG_RP || token->tag == TAG_RT;
    if (Stack_in_scope(&builder->stack, TAG_RUBY))
        Stack_pop_implied(&builder->stack, inside_rtc ? TAG_RTC : TAG_OTHER);
    Builder_insert(builder, token);
}

// Handles the tags after which a <frameset> can no longer replace the body. False for any other.
static bool start_content(Builder *builder, Token *token) {
    switch (token->tag) {
    case TAG_PRE:
    case TAG_LISTING:
        insert_block(builder, token);
        builder->skip_newline = true;
        return true;
    case TAG_LI:
    case TAG_DD:
    case TAG_DT:
        start_list_item(builder, token);
        return true;
    case TAG_BUTTON:
        close_in_scope(builder, TAG_BUTTON);
        insert_inline(builder, token);
        return true;
    case TAG_APPLET:
    case TAG_MARQUEE:
    case TAG_OBJECT:
        insert_inline(builder, token);
        Formatting_push_marker(builder);
        return true;
    case TAG_TABLE:
        if (!builder->quirks)
            close_paragraph(builder);
        Builder_insert(builder, token);
        builder->mode = MODE_IN_TABLE;
        return true;
    case TAG_IMAGE:
        token->tag = TAG_IMG;
        return start_content(builder, token);
    case TAG_AREA:
    case TAG_BR:
    case TAG_EMBED:
    case TAG_IMG:
    case TAG_KEYGEN:
    case TAG_WBR:
        Formatting_reconstruct(builder);
        Builder_insert_void(builder, token);
        return true;
    case TAG_HR:
        close_paragraph(builder);
        if (Stack_in_scope(&builder->stack, TAG_SELECT))
            Stack_pop_implied(&builder->stack, TAG_OTHER);
        Builder_insert_void(builder, token);
        return true;
    case TAG_XMP:
        close_paragraph(builder);
        Formatting_reconstruct(builder);
        Builder_insert_raw(builder, token);
        return true;
    case TAG_TEXTAREA:
    case TAG_IFRAME:
        Builder_insert_raw(builder, token);
        return true;
    case TAG_SELECT:
        if (!close_in_scope(builder, TAG_SELECT))
            insert_inline(builder, token);
        return true;
    default:
        return false;
    }
}

static void start_by_traits(Builder *builder, Token *token) {
    if (Tag_is(token->tag, IS_FORMATTING))
        start_formatting(builder, token);
    else if (Tag_is(token->tag, IS_BLOCK))
        insert_block(builder, token);
    else if (Tag_is(token->tag, IS_HEADING))
        start_heading(builder, token);
    else if (Tag_is(token->tag, IS_HEAD_CONTENT))
        Head_content(builder, token);
    else if (start_content(builder, token))
        builder->frameset_ok = false;
    else if (!Tag_is(token->tag, IS_TABLE_PART))
        insert_inline(builder, token);
}

void Body_start_tag(Builder *builder, Token *token) {
    switch (token->tag) {
    case TAG_OTHER:
    case TAG_SPAN:
        insert_inline(builder, token);
        break;
    case TAG_P:
        insert_block(builder, token);
        break;
    case TAG_HTML:
        if (!Builder_in_template(builder))
            Builder_merge_attributes(builder, token, OWNER_HTML);
        break;
    case TAG_BODY:
    case TAG_FRAMESET:
        start_body_or_frameset(builder, token);
        break;
    case TAG_FORM:
        start_form(builder, token);
        break;
    case TAG_PLAINTEXT:
        close_paragraph(builder);
        Builder_insert_raw(builder, token);
        break;
    case TAG_NOEMBED:
        Builder_insert_raw(builder, token);
        break;
    case TAG_INPUT:
        close_in_scope(builder, TAG_SELECT);
        Formatting_reconstruct(builder);
        Builder_insert_void(builder, token);
        builder->frameset_ok = builder->frameset_ok && Builder_is_hidden_input(builder, token);
        break;
    case TAG_PARAM:
    case TAG_SOURCE:
    case TAG_TRACK:
        Builder_insert_void(builder, token);
        break;
    case TAG_OPTION:
    case TAG_OPTGROUP:
        start_option(builder, token);
        break;
    case TAG_SELECTEDCONTENT:
        insert_inline(builder, token);
        Builder_note_mirror(builder);
        break;
    case TAG_RB:
    case TAG_RTC:
    case TAG_RP:
    case TAG_RT:
        start_ruby_part(builder, token);
        break;
    case TAG_MATH:
    case TAG_SVG:
        Formatting_reconstruct(builder);
        Builder_insert_foreign(builder, token,
                               token->tag == TAG_SVG ? NAMESPACE_SVG : NAMESPACE_MATHML);
        break;
    case TAG_FRAME:
    case TAG_HEAD:
        break;
    default:
        start_by_traits(builder, token);
    }
}
