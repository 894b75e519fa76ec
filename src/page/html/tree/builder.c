#include "page/html/tree/builder.h"

#include "page/html/tokenizer.h"

enum { COPY_ALLOWANCE = 1 << 20, COPY_ALLOWANCE_PER_BYTE = 8 };

static void (*const modes[])(Builder *, Token *) = {
    [MODE_INITIAL] = Mode_initial,
    [MODE_BEFORE_HTML] = Mode_before_html,
    [MODE_BEFORE_HEAD] = Mode_before_head,
    [MODE_IN_HEAD] = Mode_in_head,
    [MODE_IN_HEAD_NOSCRIPT] = Mode_in_head_noscript,
    [MODE_AFTER_HEAD] = Mode_after_head,
    [MODE_IN_BODY] = Mode_in_body,
    [MODE_IN_TABLE] = Mode_in_table,
    [MODE_IN_CAPTION] = Mode_in_caption,
    [MODE_IN_COLUMN_GROUP] = Mode_in_column_group,
    [MODE_IN_TABLE_BODY] = Mode_in_table_body,
    [MODE_IN_ROW] = Mode_in_row,
    [MODE_IN_CELL] = Mode_in_cell,
    [MODE_IN_TEMPLATE] = Mode_in_template,
    [MODE_AFTER_BODY] = Mode_after_body,
    [MODE_IN_FRAMESET] = Mode_in_frameset,
    [MODE_AFTER_FRAMESET] = Mode_in_frameset,
    [MODE_AFTER_AFTER_BODY] = Mode_after_body,
    [MODE_AFTER_AFTER_FRAMESET] = Mode_in_frameset,
};

void Builder_reprocess(Builder *builder, Mode mode, Token *token) {
    builder->mode = mode;
    modes[mode](builder, token);
}

void Builder_reset_mode(Builder *builder) {
    static const struct {
        Tag tag;
        Mode mode;
    } deciding[] = {
        {TAG_TD, MODE_IN_CELL},          {TAG_TH, MODE_IN_CELL},
        {TAG_TR, MODE_IN_ROW},           {TAG_TBODY, MODE_IN_TABLE_BODY},
        {TAG_THEAD, MODE_IN_TABLE_BODY}, {TAG_TFOOT, MODE_IN_TABLE_BODY},
        {TAG_CAPTION, MODE_IN_CAPTION},  {TAG_COLGROUP, MODE_IN_COLUMN_GROUP},
        {TAG_TABLE, MODE_IN_TABLE},      {TAG_HEAD, MODE_IN_HEAD},
        {TAG_BODY, MODE_IN_BODY},        {TAG_HTML, MODE_AFTER_HEAD},
    };
    uint32_t nearest = Stack_find(&builder->stack, TAG_TEMPLATE);
    builder->mode = builder->stack.entries[nearest].template_mode;
    for (size_t i = 0; i < G_N_ELEMENTS(deciding); i++) {
        uint32_t place = Stack_find(&builder->stack, deciding[i].tag);
        if (place > nearest) {
            nearest = place;
            builder->mode = deciding[i].mode;
        }
    }
}

static void prepare_text(Builder *builder, Token *token) {
    if (token->kind != TEXT_PLAIN) {
        token->text = Html_unescape(token->text, token->kind, builder->arena);
        if (Slice_find(token->text, '\0') == token->text.end)
            token->kind = TEXT_PLAIN;
    }
    if (builder->skip_newline && Slice_starts_with(token->text, "\n"))
        token->text.start++;
}

// False at the end of the source.
ALWAYS_INLINE bool handle_next_token(Builder *builder) {
    bool foreign = builder->stack.current->space != NAMESPACE_HTML;
    Token token;
    Tokenizer_next(&builder->source, foreign, &token);
    if (token.type == TOKEN_EOF)
        return false;
    if (token.type == TOKEN_TEXT && (token.kind != TEXT_PLAIN || builder->skip_newline))
        prepare_text(builder, &token);
    builder->skip_newline = false;
    if (!foreign || !Builder_foreign_content(builder, &token))
        modes[builder->mode](builder, &token);
    return true;
}

// The end of the file does no more than supply a missing <html>, <head> and <body>.
static void stop_parsing(Builder *builder) {
    while (Builder_in_template(builder))
        Template_close(builder);
    if (builder->mode < MODE_IN_BODY)
        Builder_reprocess(builder, builder->mode, &(Token){.type = TOKEN_EOF});
    Stack_pop_from(&builder->stack, 1);
    Builder_fill_mirrors(builder);
    Dom_finish(&builder->dom);
}

xmlDoc *Builder_run(Slice *source, Names *names, Outliner *outliner) {
    Builder builder = {
        .source = *source,
        .arena = outliner->arena,
        .names = names,
        .outliner = outliner,
        .copy_allowance = COPY_ALLOWANCE + COPY_ALLOWANCE_PER_BYTE * Slice_length(*source),
        .frameset_ok = true,
    };
    Names_prepare(names);
    Dom_start(&builder.dom, builder.arena);
    Stack_start(&builder.stack, (xmlNode *)builder.dom.document, names, builder.arena);
    while (builder.dom.nodes <= HTML_MAX_NODES && handle_next_token(&builder))
        continue;
    stop_parsing(&builder);
    *source = builder.source;
    return builder.dom.nodes <= HTML_MAX_NODES ? builder.dom.document : NULL;
}
