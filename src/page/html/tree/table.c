// The insertion modes of a table and its parts.
#include "page/html/tree/builder.h"

static bool starts_table_part(const Token *token) {
    return token->type == TOKEN_START && Tag_is(token->tag, IS_TABLE_PART);
}

static bool is_section(Tag tag) {
    return tag == TAG_TBODY || tag == TAG_TFOOT || tag == TAG_THEAD;
}

static bool is_cell(Tag tag) {
    return tag == TAG_TD || tag == TAG_TH;
}

static bool is_ignored_end_tag(const Token *token) {
    return token->type == TOKEN_END &&
           (Tag_is(token->tag, IS_TABLE_PART) || token->tag == TAG_BODY || token->tag == TAG_HTML);
}

static uint32_t section_in_scope(const Stack *stack) {
    uint32_t head = Stack_in_table_scope(stack, TAG_THEAD);
    uint32_t body = Stack_in_table_scope(stack, TAG_TBODY);
    uint32_t foot = Stack_in_table_scope(stack, TAG_TFOOT);
    return MAX(body, MAX(head, foot));
}

// "Clear the stack back to" the element at `place`, or to a template above it.
static void clear_back_to(Stack *stack, uint32_t place) {
    Stack_pop_from(stack, MAX(place, Stack_find(stack, TAG_TEMPLATE)) + 1);
}

static void foster(Builder *builder, Token *token) {
    builder->foster_parenting = true;
    Mode_in_body(builder, token);
    builder->foster_parenting = false;
}

static void start_table_part(Builder *builder, Token *token) {
    clear_back_to(&builder->stack, Stack_find(&builder->stack, TAG_TABLE));
    if (token->tag == TAG_COL) {
        Builder_insert_implied(builder, TAG_COLGROUP);
        Builder_reprocess(builder, MODE_IN_COLUMN_GROUP, token);
    } else if (token->tag == TAG_TR || is_cell(token->tag)) {
        Builder_insert_implied(builder, TAG_TBODY);
        Builder_reprocess(builder, MODE_IN_TABLE_BODY, token);
    } else if (token->tag == TAG_CAPTION) {
        Formatting_push_marker(builder);
        Builder_insert(builder, token);
        builder->mode = MODE_IN_CAPTION;
    } else {
        Builder_insert(builder, token);
        builder->mode = token->tag == TAG_COLGROUP ? MODE_IN_COLUMN_GROUP : MODE_IN_TABLE_BODY;
    }
}

static void close_table(Builder *builder, Token *token) {
    if (!Stack_pop_from(&builder->stack, Stack_in_table_scope(&builder->stack, TAG_TABLE)))
        return;
    Builder_reset_mode(builder);
    if (token->type == TOKEN_START)
        Builder_reprocess(builder, builder->mode, token);
}

void Mode_in_table(Builder *builder, Token *token) {
    const Open *current = builder->stack.current;
    bool between_cells = current->traits & IS_TABLE_FRAME || current->tag == TAG_TEMPLATE;
    if (token->type == TOKEN_TEXT && between_cells && Token_is_blank(token)) {
        Builder_insert_text(builder, Token_replace_nul(token, "", builder->arena));
    } else if (token->type == TOKEN_COMMENT) {
        Builder_insert_comment(builder, token, NULL);
    } else if (starts_table_part(token)) {
        start_table_part(builder, token);
    } else if (token->tag == TAG_TABLE) {
        close_table(builder, token);
    } else if (Token_starts(token, TAG_STYLE) || Token_starts(token, TAG_SCRIPT) ||
               token->tag == TAG_TEMPLATE) {
        Head_content(builder, token);
    } else if (Builder_is_hidden_input(builder, token)) {
        Builder_insert_void(builder, token);
    } else if (Token_starts(token, TAG_FORM)) {
        if (!builder->form && !Builder_in_template(builder)) {
            builder->form = Builder_insert(builder, token);
            Stack_pop(&builder->stack);
        }
    } else if (!is_ignored_end_tag(token)) {
        foster(builder, token);
    }
}

// Closes the part at `place`, if there is one, and leaves the token to the mode around it unless
// it was that part's own end tag.
static void close_part(Builder *builder, uint32_t place, Mode outer, Token *token) {
    Tag tag = builder->stack.entries[place].tag;
    if (!Stack_pop_from(&builder->stack, place))
        return;
    if (tag == TAG_CAPTION || is_cell(tag))
        Formatting_clear_to_marker(builder);
    builder->mode = outer;
    if (!Token_ends(token, tag))
        Builder_reprocess(builder, outer, token);
}

void Mode_in_caption(Builder *builder, Token *token) {
    if (starts_table_part(token) || Token_ends(token, TAG_CAPTION) || Token_ends(token, TAG_TABLE))
        close_part(builder, Stack_in_table_scope(&builder->stack, TAG_CAPTION), MODE_IN_TABLE,
                   token);
    else if (!is_ignored_end_tag(token))
        Mode_in_body(builder, token);
}

void Mode_in_column_group(Builder *builder, Token *token) {
    Builder_insert_text(builder, Token_take_spaces(token));
    if (Token_is_spent(token) || token->type == TOKEN_DOCTYPE || Token_ends(token, TAG_COL))
        return;
    if (Token_starts(token, TAG_COL))
        Builder_insert_void(builder, token);
    else if (token->type == TOKEN_COMMENT || token->tag == TAG_TEMPLATE ||
             Token_starts(token, TAG_HTML))
        Mode_in_body(builder, token);
    else if (builder->stack.current->tag == TAG_COLGROUP)
        close_part(builder, builder->stack.depth, MODE_IN_TABLE, token);
    else if (token->type == TOKEN_TEXT)
        Builder_insert_text(builder, Token_only_spaces(token, builder->arena));
}

void Mode_in_table_body(Builder *builder, Token *token) {
    Stack *stack = &builder->stack;
    if (Token_starts(token, TAG_TR)) {
        clear_back_to(stack, section_in_scope(stack));
        Builder_insert(builder, token);
        builder->mode = MODE_IN_ROW;
    } else if (token->type == TOKEN_START && is_cell(token->tag)) {
        clear_back_to(stack, section_in_scope(stack));
        Builder_insert_implied(builder, TAG_TR);
        Builder_reprocess(builder, MODE_IN_ROW, token);
    } else if (token->type == TOKEN_END && is_section(token->tag)) {
        close_part(builder, Stack_in_table_scope(stack, token->tag), MODE_IN_TABLE, token);
    } else if (starts_table_part(token) || Token_ends(token, TAG_TABLE)) {
        close_part(builder, section_in_scope(stack), MODE_IN_TABLE, token);
    } else {
        Mode_in_table(builder, token);
    }
}

void Mode_in_row(Builder *builder, Token *token) {
    Stack *stack = &builder->stack;
    if (token->type == TOKEN_START && is_cell(token->tag)) {
        clear_back_to(stack, Stack_find(stack, TAG_TR));
        Builder_insert(builder, token);
        builder->mode = MODE_IN_CELL;
        Formatting_push_marker(builder);
    } else if (starts_table_part(token) || token->tag == TAG_TR || Token_ends(token, TAG_TABLE) ||
               (is_section(token->tag) && Stack_in_table_scope(stack, token->tag))) {
        close_part(builder, Stack_in_table_scope(stack, TAG_TR), MODE_IN_TABLE_BODY, token);
    } else {
        Mode_in_table(builder, token);
    }
}

void Mode_in_cell(Builder *builder, Token *token) {
    const Stack *stack = &builder->stack;
    bool ends_cell_or_more =
        token->type == TOKEN_END && (is_cell(token->tag) || Tag_is(token->tag, IS_TABLE_FRAME));
    if (starts_table_part(token) ||
        (ends_cell_or_more && Stack_in_table_scope(stack, token->tag))) {
        uint32_t cell = MAX(Stack_find(stack, TAG_TD), Stack_find(stack, TAG_TH));
        close_part(builder, cell, MODE_IN_ROW, token);
    } else if (!ends_cell_or_more && !is_ignored_end_tag(token)) {
        Mode_in_body(builder, token);
    }
}
