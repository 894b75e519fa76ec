#include "page/select/json_step.h"

#include "page/json.h"

#include <string.h>

static void clear_pick(void *element) {
    JsonPick *pick = element;
    g_free(pick->text);
    g_clear_pointer(&pick->subject, g_array_unref);
}

static void clear_step(void *element) {
    g_array_unref(((JsonStep *)element)->picks);
}

static GArray *new_array(unsigned element_size, GDestroyNotify clear) {
    GArray *array = g_array_new(FALSE, TRUE, element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static JsonPick *add_pick(GArray *picks) {
    g_array_set_size(picks, picks->len + 1);
    return &g_array_index(picks, JsonPick, picks->len - 1);
}

static bool at_quote(const Cursor *cursor) {
    return *cursor->at == '"' || *cursor->at == '\'';
}

static bool read_string(Cursor *cursor, char **text) {
    const char *close = cursor->at + 1;
    for (; *close != *cursor->at; close += close[0] == '\\' && close[1] ? 2 : 1)
        if (!*close)
            return Cursor_fail(cursor, "a quote is not closed");
    JsonValue string = {.text = cursor->at, .length = (uint32_t)(close + 1 - cursor->at)};
    GString *decoded = g_string_new(NULL);
    Json_append_text(&(Json){.values = &string}, 0, decoded);
    *text = g_string_free(decoded, FALSE);
    cursor->at = close + 1;
    return true;
}

// A name after a dot, or a literal without quotes.
static bool read_word(Cursor *cursor, const char *enders, const char *what, char **text) {
    size_t length = strcspn(cursor->at, enders);
    if (length == 0)
        return Cursor_fail_expecting(cursor, what);
    *text = g_strndup(cursor->at, length);
    cursor->at += length;
    return true;
}

static bool read_literal(Cursor *cursor, JsonPick *pick) {
    static const char what[] = "a string in quotes, a number, true, false or null";
    Cursor_skip_space(cursor);
    pick->quoted = at_quote(cursor);
    if (pick->quoted)
        return read_string(cursor, &pick->text);
    Cursor start = *cursor;
    if (!read_word(cursor, " \t\r\n[]{(),&|", what, &pick->text))
        return false;
    Json literal = {0};
    bool valid = Json_parse(&literal, pick->text, strlen(pick->text), NULL);
    Json_release(&literal);
    return valid || Cursor_fail_expecting(&start, what);
}

static unsigned take_comparison(Cursor *cursor) {
    static const struct {
        const char *token;
        unsigned outcomes;
    } COMPARISONS[] = {
        {"==", IS_EQUAL},
        {"!=", IS_LESS | IS_GREATER | IS_UNLIKE},
        {"<=", IS_LESS | IS_EQUAL},
        {"<", IS_LESS},
        {">=", IS_GREATER | IS_EQUAL},
        {">", IS_GREATER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARISONS); i++)
        if (Cursor_take_token(cursor, COMPARISONS[i].token))
            return COMPARISONS[i].outcomes;
    return 0;
}

static bool is_singular(const GArray *steps) {
    for (unsigned i = 0; i < steps->len; i++) {
        const JsonStep *step = &g_array_index(steps, JsonStep, i);
        PickKind kind = g_array_index(step->picks, JsonPick, 0).kind;
        if (step->deep || step->picks->len > 1 || (kind != PICK_NAME && kind != PICK_INDEX))
            return false;
    }
    return true;
}

static bool read_filter(Cursor *cursor, JsonPick *pick) {
    pick->kind = PICK_FILTER;
    bool bracketed = Cursor_take_token(cursor, "(");
    Cursor start = *cursor;
    if (!Cursor_expect(cursor, "@") || !(pick->subject = JsonStep_read_all(cursor)))
        return false;
    if (!is_singular(pick->subject))
        return Cursor_fail(&start, "a filter's path takes only names and indexes");
    pick->outcomes = take_comparison(cursor);
    return (!pick->outcomes || read_literal(cursor, pick)) &&
           (!bracketed || Cursor_expect(cursor, ")"));
}

static int take_bound(Cursor *cursor, int otherwise) {
    Cursor_skip_space(cursor);
    Cursor_take_integer(cursor, &otherwise);
    return otherwise;
}

static bool read_index_or_slice(Cursor *cursor, JsonPick *pick) {
    pick->start = take_bound(cursor, SLICE_OPEN);
    pick->kind = Cursor_take_token(cursor, ":") ? PICK_SLICE : PICK_INDEX;
    if (pick->kind == PICK_INDEX)
        return pick->start != SLICE_OPEN ||
               Cursor_fail_expecting(cursor, "an index, a name in quotes, \"*\" or \"?\"");
    pick->end = take_bound(cursor, SLICE_OPEN);
    pick->pitch = Cursor_take_token(cursor, ":") ? take_bound(cursor, 1) : 1;
    return pick->pitch > 0 || Cursor_fail(cursor, "a slice must run forwards");
}

static bool read_pick(Cursor *cursor, JsonPick *pick) {
    if (Cursor_take_token(cursor, "*")) {
        pick->kind = PICK_ALL;
        return true;
    }
    if (Cursor_take(cursor, "?"))
        return read_filter(cursor, pick);
    return at_quote(cursor) ? read_string(cursor, &pick->text) : read_index_or_slice(cursor, pick);
}

static bool read_picks(Cursor *cursor, GArray *picks) {
    if (*cursor->at == '*')
        return read_pick(cursor, add_pick(picks));
    if (!Cursor_take(cursor, "["))
        return read_word(cursor, " \t\r\n.[]()=!<>,&|*'\"", "a name", &add_pick(picks)->text);
    if (!Cursor_enter(cursor))
        return false;
    do {
        if (!read_pick(cursor, add_pick(picks)))
            return false;
    } while (Cursor_take_token(cursor, ","));
    return Cursor_leave(cursor, "]");
}

GArray *JsonStep_read_all(Cursor *cursor) {
    g_autoptr(GArray) steps = new_array(sizeof(JsonStep), clear_step);
    for (;;) {
        bool deep = Cursor_take(cursor, "..");
        if (!deep && !Cursor_take(cursor, ".") && *cursor->at != '[')
            return g_steal_pointer(&steps);
        JsonStep step = {deep, new_array(sizeof(JsonPick), clear_pick)};
        g_array_append_val(steps, step);
        if (!read_picks(cursor, step.picks))
            return NULL;
    }
}
