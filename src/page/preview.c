#include "page/preview.h"

#include "page/excerpt.h"
#include "page/field.h"

struct Preview {
    Field *field;
    Selector *each;
    char *take;
    Document *document;
    Excerpt *excerpt;
    GString *value;
};

Preview *Preview_new(const char *specification, const char *each, GError **error) {
    Preview *preview = g_new0(Preview, 1);
    preview->document = Document_new();
    preview->excerpt = Excerpt_new();
    preview->value = g_string_new(NULL);
    preview->each = each ? Selector_new(each, 0, "--each", error) : NULL;
    if (!each || preview->each)
        preview->field = Field_new(specification, each ? SELECT_IN_ITEMS : 0, error);
    if (!preview->field) {
        Preview_free(preview);
        return NULL;
    }
    preview->take = g_strdup_printf("%s, %s", ValueType_name(preview->field->type),
                                    preview->field->many ? "all matches" : "first match");
    return preview;
}

void Preview_free(Preview *preview) {
    if (!preview)
        return;
    Field_free(preview->field);
    Selector_free(preview->each);
    g_free(preview->take);
    Document_free(preview->document);
    Excerpt_free(preview->excerpt);
    g_string_free(preview->value, TRUE);
    g_free(preview);
}

const char *Preview_language(const Preview *preview) {
    static const char *const NAMES[] = {"CSS", "XPath", "JSON", "Regex"};
    return NAMES[Selector_language(preview->field->selector)];
}

const char *Preview_xpath(const Preview *preview) {
    return Selector_xpath(preview->field->selector);
}

const char *Preview_take(const Preview *preview) {
    return preview->take;
}

const char *Preview_hint(const Preview *preview) {
    return Selector_report(preview->field->selector).hint;
}

static bool run_on_item(Preview *preview, const Match *item, bool excerpt, PreviewResult *result,
                        GError **error) {
    Selector *selector = preview->field->selector;
    const MatchList *matches = Selector_run(selector, preview->document, item, error);
    if (!matches)
        return false;
    size_t count = Selector_found(selector) ? matches->count : 0;
    result->matches += count;
    result->items_matched += count > 0;
    result->items++;
    for (size_t i = 0; excerpt && i < count; i++)
        if (!Excerpt_mark(preview->excerpt, &matches->items[i]) && item)
            Excerpt_mark(preview->excerpt, item);
    return Field_append_value(preview->field, preview->document, matches, preview->value, error);
}

static bool run_on_items(Preview *preview, bool excerpt, PreviewResult *result, GError **error) {
    const MatchList *items = Selector_run(preview->each, preview->document, NULL, error);
    if (!items)
        return false;
    g_string_append_c(preview->value, '[');
    for (size_t i = 0; i < items->count; i++) {
        g_string_append(preview->value, i > 0 ? "," : "");
        if (!run_on_item(preview, &items->items[i], excerpt, result, error))
            return false;
    }
    g_string_append_c(preview->value, ']');
    return true;
}

bool Preview_run(Preview *preview, const Page *page, bool excerpt, PreviewResult *result,
                 GError **error) {
    *result = (PreviewResult){0};
    g_string_truncate(preview->value, 0);
    Document_open(preview->document, page, false);
    Excerpt_begin(preview->excerpt, preview->document);
    if (!(preview->each ? run_on_items(preview, excerpt, result, error)
                        : run_on_item(preview, NULL, excerpt, result, error)))
        return false;
    result->value = preview->value->str;
    if (excerpt)
        Excerpt_finish(preview->excerpt, Selector_language(preview->field->selector), result);
    return true;
}
