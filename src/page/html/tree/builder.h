// The standard's tree construction. The files beside this one follow its sections, and share the
// state declared here. Parse errors change nothing, so they are not reported.
#pragma once

#include "page/html/dom.h"
#include "page/html/outliner.h"
#include "page/html/tree/stack.h"

// Builds the tree in the outliner's arena. NULL past the node limit, with `source` left at what
// was not read.
xmlDoc *Builder_run(Slice *source, Names *names, Outliner *outliner);

// "Text" and "in table text" are missing: the tokenizer gives such text whole.
typedef enum {
    MODE_INITIAL,
    MODE_BEFORE_HTML,
    MODE_BEFORE_HEAD,
    MODE_IN_HEAD,
    MODE_IN_HEAD_NOSCRIPT,
    MODE_AFTER_HEAD,
    MODE_IN_BODY,
    MODE_IN_TABLE,
    MODE_IN_CAPTION,
    MODE_IN_COLUMN_GROUP,
    MODE_IN_TABLE_BODY,
    MODE_IN_ROW,
    MODE_IN_CELL,
    MODE_IN_TEMPLATE,
    MODE_AFTER_BODY,
    MODE_IN_FRAMESET,
    MODE_AFTER_FRAMESET,
    MODE_AFTER_AFTER_BODY,
    MODE_AFTER_AFTER_FRAMESET,
} Mode;

// An entry in the list of active formatting elements.
typedef struct {
    xmlNode *node; // NULL for a marker
    Tag tag;
    size_t weight;   // what a copy takes from the allowance
    uint64_t digest; // of the attributes; 0 until it is needed
} Formatting;

// An element that is being given attributes.
typedef struct {
    xmlNode *element;
    xmlAttr *last;
    uint64_t serial;
} Attributed;

// A <select>, and the <selectedcontent> that shows its choice.
typedef struct Mirror {
    xmlNode *select;
    xmlNode *content;
    struct Mirror *next;
} Mirror;

typedef struct {
    Slice source;
    Arena *arena;
    Names *names;
    Outliner *outliner;
    Dom dom;
    Stack stack;
    Mode mode;

    Formatting *formatting;
    size_t formatting_count;
    size_t formatting_capacity;
    size_t copy_allowance; // keeps the copies of formatting elements in proportion to the page

    Attributed owners[OWNER_COUNT];
    xmlNode *head;
    xmlNode *form;
    Mirror *mirrors;
    bool quirks;
    bool frameset_ok;
    bool foster_parenting;
    bool skip_newline;
} Builder;

// builder.c. Text tokens come to the modes unescaped. Those that are not TEXT_PLAIN hold NUL.

// Switches the mode, and handles the token in it.
void Builder_reprocess(Builder *builder, Mode mode, Token *token);
void Builder_reset_mode(Builder *builder);

ALWAYS_INLINE bool Token_starts(const Token *token, Tag tag) {
    return token->tag == tag && token->type == TOKEN_START;
}

ALWAYS_INLINE bool Token_ends(const Token *token, Tag tag) {
    return token->tag == tag && token->type == TOKEN_END;
}

ALWAYS_INLINE bool Builder_in_template(const Builder *builder) {
    return Stack_find(&builder->stack, TAG_TEMPLATE);
}

ALWAYS_INLINE Name *Builder_name(Builder *builder, const Token *token) {
    return token->tag != TAG_OTHER ? &builder->names->tags[token->tag]
                                   : Names_find(builder->names, token->text, token->source_end);
}

static inline bool Builder_is_hidden_input(Builder *builder, const Token *token) {
    return Token_starts(token, TAG_INPUT) &&
           Slice_is(Token_attribute(token, "type", builder->arena), "hidden");
}

// insert.c: creating and inserting nodes.

// The "appropriate place for inserting a node", with the current node as the target.
Place Builder_place(Builder *builder);
// Inserts an HTML element that is already made, and opens it.
void Builder_open(Builder *builder, xmlNode *element, Tag tag);
xmlNode *Builder_insert(Builder *builder, const Token *token);
xmlNode *Builder_insert_implied(Builder *builder, Tag tag);
void Builder_insert_void(Builder *builder, const Token *token);
void Builder_insert_foreign(Builder *builder, const Token *token, HtmlNamespace space);
// An IS_RAW element, with its text and its end tag.
void Builder_insert_raw(Builder *builder, const Token *token);
void Builder_insert_text(Builder *builder, Slice text);
// As the last child of `parent`, or at the appropriate place if that is NULL.
void Builder_insert_comment(Builder *builder, const Token *token, xmlNode *parent);
// Gives <html> or <body> those of the token's attributes that it lacks.
void Builder_merge_attributes(Builder *builder, const Token *token, Owner owner);

// text.c: the parts of text tokens.

// Splits off a text token's leading white space; of any other token, nothing.
Slice Token_take_spaces(Token *token);
// Whether nothing is left of a text token.
bool Token_is_spent(const Token *token);
// Whether text is only white space and NUL.
bool Token_is_blank(const Token *token);
// A text token's text with `replacement` for each NUL.
Slice Token_replace_nul(const Token *token, const char *replacement, Arena *arena);
Slice Token_only_spaces(const Token *token, Arena *arena);

// formatting.c: the list of active formatting elements, and adoption.c.

void Formatting_push(Builder *builder, const Token *token, xmlNode *element);
void Formatting_push_marker(Builder *builder);
void Formatting_clear_to_marker(Builder *builder);
// The last entry after the last marker with this tag or this element, or NULL.
Formatting *Formatting_find(const Builder *builder, Tag tag);
Formatting *Formatting_find_element(const Builder *builder, const xmlNode *element);
void Formatting_remove(Builder *builder, Formatting *entry);
// Puts a copy of an entry's element in the entry, and returns it.
xmlNode *Formatting_renew(Builder *builder, Formatting *entry);
void Formatting_reopen(Builder *builder);

ALWAYS_INLINE void Formatting_reconstruct(Builder *builder) {
    size_t count = builder->formatting_count;
    const xmlNode *last = count ? builder->formatting[count - 1].node : NULL;
    if (G_UNLIKELY(last && !Stack_place_of(last)))
        Formatting_reopen(builder);
}

// The adoption agency algorithm.
void Formatting_close(Builder *builder, const Token *token);

// doctype.c and selected_content.c.

void Builder_read_doctype(Builder *builder, const Token *token);
// Call when the current node is a new <selectedcontent>.
void Builder_note_mirror(Builder *builder);
void Builder_fill_mirrors(Builder *builder);

// The insertion modes: head.c, template.c, body.c, body_start.c, table.c, after_body.c.

void Mode_initial(Builder *builder, Token *token);
void Mode_before_html(Builder *builder, Token *token);
void Mode_before_head(Builder *builder, Token *token);
void Mode_in_head(Builder *builder, Token *token);
void Mode_in_head_noscript(Builder *builder, Token *token);
void Mode_after_head(Builder *builder, Token *token);
void Mode_in_template(Builder *builder, Token *token);
void Mode_in_body(Builder *builder, Token *token);
void Mode_in_table(Builder *builder, Token *token);
void Mode_in_caption(Builder *builder, Token *token);
void Mode_in_column_group(Builder *builder, Token *token);
void Mode_in_table_body(Builder *builder, Token *token);
void Mode_in_row(Builder *builder, Token *token);
void Mode_in_cell(Builder *builder, Token *token);
void Mode_after_body(Builder *builder, Token *token);
void Mode_in_frameset(Builder *builder, Token *token);

void Body_start_tag(Builder *builder, Token *token);
void Body_other_end_tag(Builder *builder, const Token *token);
// What other modes leave to the rules for "in head". False if the token is no such thing.
bool Head_content(Builder *builder, const Token *token);
void Template_open(Builder *builder, const Token *token);
void Template_close(Builder *builder);

// foreign_content.c. False if the token is for the insertion mode after all.
bool Builder_foreign_content(Builder *builder, const Token *token);
