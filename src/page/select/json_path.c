#include "page/select/json_path.h"

#include "page/key_table.h"
#include "page/select/json_step.h"

#include <string.h>

struct JsonPath {
    GArray *steps;
    const Json *json;
    MatchList from, reached; // before and after a step
    KeyTable seen;           // what the step has reached, where it could do so twice
    bool may_repeat;
    GString *text;
};

JsonPath *JsonPath_new(Cursor cursor) {
    g_autoptr(GArray) steps = Cursor_expect(&cursor, "$") ? JsonStep_read_all(&cursor) : NULL;
    if (!steps || !Cursor_expect_end(&cursor))
        return NULL;
    JsonPath *path = g_new0(JsonPath, 1);
    path->steps = g_steal_pointer(&steps);
    path->text = g_string_new(NULL);
    return path;
}

void JsonPath_free(JsonPath *path) {
    if (!path)
        return;
    g_array_unref(path->steps);
    g_free(path->from.items);
    g_free(path->reached.items);
    KeyTable_release(&path->seen);
    g_string_free(path->text, TRUE);
    g_free(path);
}

static void reach(JsonPath *path, JsonId id) {
    if (!path->may_repeat || KeyTable_add(&path->seen, id))
        MatchList_add(&path->reached, (Match){.kind = MATCH_JSON, .json = id});
}

// An index from the start of an array, given one that may count from its end.
static int from_start(const Json *json, JsonId array, int index) {
    if (index >= 0)
        return index;
    for (JsonId id = Json_next(json, array, array); id; id = Json_next(json, array, id))
        index++;
    return index;
}

// What a name or an index picks, or 0.
static JsonId pick_one(const Json *json, JsonId container, const JsonPick *pick) {
    if (pick->kind == PICK_NAME)
        return Json_member(json, container, pick->text);
    int index = Json_type(json, container) == '[' ? from_start(json, container, pick->start) : -1;
    JsonId id = index < 0 ? 0 : Json_next(json, container, container);
    for (; id && index > 0; index--)
        id = Json_next(json, container, id);
    return id;
}

static unsigned outcome_of(bool less, bool greater) {
    if (less)
        return IS_LESS;
    return greater ? IS_GREATER : IS_EQUAL;
}

static unsigned compare(JsonPath *path, JsonId id, const JsonPick *filter) {
    const JsonValue *value = &path->json->values[id];
    GString *text = g_string_truncate(path->text, 0);
    if (filter->quoted != (value->text[0] == '"'))
        return IS_UNLIKE;
    if (filter->quoted) {
        Json_append_text(path->json, id, text);
        int order = strcmp(text->str, filter->text);
        return outcome_of(order<0, order> 0);
    }
    if (!Json_is_number(path->json, id) || g_ascii_isalpha(filter->text[0]))
        return value->text[0] == filter->text[0] ? IS_EQUAL : IS_UNLIKE;

    // Integers are compared as such, since doubles cannot tell large ids apart.
    g_string_append_len(text, value->text, value->length);
    gint64 a, b;
    if (g_ascii_string_to_signed(text->str, 10, G_MININT64, G_MAXINT64, &a, NULL) &&
        g_ascii_string_to_signed(filter->text, 10, G_MININT64, G_MAXINT64, &b, NULL))
        return outcome_of(a<b, a> b);
    double difference = g_ascii_strtod(text->str, NULL) - g_ascii_strtod(filter->text, NULL);
    return outcome_of(difference<0, difference> 0);
}

static bool passes(JsonPath *path, JsonId id, const JsonPick *filter) {
    for (unsigned i = 0; i < filter->subject->len; i++) {
        const GArray *picks = g_array_index(filter->subject, JsonStep, i).picks;
        id = pick_one(path->json, id, &g_array_index(picks, JsonPick, 0));
        if (!id)
            return filter->outcomes & IS_UNLIKE;
    }
    return !filter->outcomes || (filter->outcomes & compare(path, id, filter));
}

static void pick_slice(JsonPath *path, JsonId array, const JsonPick *slice) {
    const Json *json = path->json;
    int start = slice->start == SLICE_OPEN ? 0 : from_start(json, array, slice->start);
    int end = slice->end == SLICE_OPEN ? G_MAXINT : from_start(json, array, slice->end);
    start = MAX(start, 0);
    JsonId id = Json_next(json, array, array);
    for (int index = 0; id && index < end; index++, id = Json_next(json, array, id))
        if (index >= start && (index - start) % slice->pitch == 0)
            reach(path, id);
}

static void apply_pick(JsonPath *path, JsonId container, const JsonPick *pick) {
    const Json *json = path->json;
    if (pick->kind == PICK_NAME || pick->kind == PICK_INDEX) {
        JsonId id = pick_one(json, container, pick);
        if (id)
            reach(path, id);
    } else if (pick->kind != PICK_SLICE) {
        for (JsonId id = Json_next(json, container, container); id;
             id = Json_next(json, container, id))
            if (pick->kind == PICK_ALL || passes(path, id, pick))
                reach(path, id);
    } else if (Json_type(json, container) == '[') {
        pick_slice(path, container, pick);
    }
}

static void apply_step(JsonPath *path, const JsonStep *step, bool filter_roots) {
    path->may_repeat = step->picks->len > 1 || (step->deep && path->from.count > 1);
    KeyTable_empty(&path->seen);
    for (size_t i = 0; i < path->from.count; i++) {
        JsonId start = path->from.items[i].json;
        JsonId end = step->deep ? path->json->values[start].end : start + 1;
        for (JsonId id = start; id < end; id++)
            for (unsigned p = 0; p < step->picks->len; p++) {
                const JsonPick *pick = &g_array_index(step->picks, JsonPick, p);
                if (!filter_roots || step->deep || pick->kind != PICK_FILTER)
                    apply_pick(path, id, pick);
                else if (passes(path, id, pick))
                    reach(path, id);
            }
    }
}

void JsonPath_run(JsonPath *path, const Json *json, const GArray *roots, bool filter_roots,
                  MatchList *matches) {
    path->json = json;
    path->reached.count = 0;
    path->may_repeat = false;
    for (unsigned i = 0; i < roots->len; i++)
        reach(path, g_array_index(roots, JsonId, i));
    for (unsigned i = 0; i < path->steps->len; i++) {
        MatchList spare = path->from;
        path->from = path->reached;
        path->reached = (MatchList){.items = spare.items, .capacity = spare.capacity};
        apply_step(path, &g_array_index(path->steps, JsonStep, i), filter_roots && i == 0);
    }
    for (size_t i = 0; i < path->reached.count; i++)
        MatchList_add(matches, path->reached.items[i]);
}
