#include "export/csv.h"

struct Csv {
    Column columns[COLUMN_COUNT];
    size_t column_count;
    const GPtrArray *fields;
    JsonSpan *values; // of each field, in the item at hand
    GString *text;
};

static bool is_negative_number(const char *text) {
    const char *end = text + 1 + strspn(text + 1, "0123456789.");
    return *text == '-' && g_ascii_isdigit(text[1]) && !*end;
}

static bool could_be_formula(const char *text) {
    if (g_ascii_isalnum(*text))
        return false;
    if (*text == '\t' || *text == '\r')
        return true;
    const char *start = text + strspn(text, " \t\r\n");
    // Spreadsheets in East Asian locales take the full-width signs too.
    gunichar first = g_utf8_get_char(start);
    if (first > 0xFF00 && first < 0xFF5F)
        first -= 0xFF00 - 0x20;
    return (first == '=' || first == '+' || first == '-' || first == '@') &&
           !is_negative_number(start);
}

// Cells with a semicolon or a tab are quoted too, since some locales part columns by them.
static void append_text(GString *out, const char *text) {
    bool defuse = could_be_formula(text);
    size_t plain = strcspn(text, "\",;\t\r\n");
    if (!defuse && !text[plain]) {
        g_string_append_len(out, text, (gssize)plain);
        return;
    }
    g_string_append(out, defuse ? "\"'" : "\"");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        g_string_append_c(g_string_append_len(out, text, quote + 1 - text), '"');
    g_string_append_c(g_string_append(out, text), '"');
}

static void append_json(Csv *csv, GString *out, JsonSpan value) {
    if (value.length == 0 || *value.text == 'n')
        return;
    if (*value.text != '"' && *value.text != '[' && *value.text != '{') {
        g_string_append_len(out, value.text, (gssize)value.length);
        return;
    }
    g_string_truncate(csv->text, 0);
    if (*value.text == '"')
        JsonSpan_decode(value, csv->text);
    else
        g_string_append_len(csv->text, value.text, (gssize)value.length);
    append_text(out, csv->text->str);
}

// Each cell is followed by a comma, and the last of them becomes the line's end.
static void end_line(GString *out) {
    out->str[out->len - 1] = '\r';
    g_string_append_c(out, '\n');
}

Csv *Csv_begin(const Layout *layout, const Row *row, GString *out) {
    Csv *csv = g_new(Csv, 1);
    *csv = (Csv){.fields = layout->fields,
                 .values = g_new(JsonSpan, layout->fields->len),
                 .text = g_string_new(NULL)};
    for (const cJSON *cell = row->object.child; cell; cell = cell->next) {
        if (cell == &row->cells[COLUMN_DATA])
            continue;
        csv->columns[csv->column_count++] = (Column)(cell - row->cells);
        g_string_append_printf(out, "%s,", cell->string);
    }
    for (size_t i = 0; i < layout->fields->len; i++) {
        g_autofree char *name = Row_name_field(row, layout, layout->fields->pdata[i]);
        append_text(out, name);
        g_string_append_c(out, ',');
    }
    end_line(out);
    return csv;
}

void Csv_free(Csv *csv) {
    g_free(csv->values);
    g_string_free(csv->text, TRUE);
    g_free(csv);
}

// The item may be from before the fields changed, but mostly has them in order.
static void find_values(Csv *csv, const char *item) {
    size_t count = csv->fields->len, field = 0;
    for (size_t i = 0; i < count; i++)
        csv->values[i].length = 0;
    for (JsonWalk walk = JsonWalk_enter(item ? item : "{}"); JsonWalk_next(&walk);) {
        JsonSpan_decode(walk.key, g_string_truncate(csv->text, 0));
        for (size_t tries = 0; tries < count; tries++) {
            size_t tried = field;
            field = field + 1 < count ? field + 1 : 0;
            if (g_str_equal(csv->text->str, csv->fields->pdata[tried])) {
                csv->values[tried] = walk.value;
                break;
            }
        }
    }
}

void Csv_append(Csv *csv, const Row *row, const char *item, GString *out) {
    for (size_t i = 0; i < csv->column_count; i++) {
        const char *text = row->cells[csv->columns[i]].valuestring;
        if (text)
            append_text(out, text);
        g_string_append_c(out, ',');
    }
    find_values(csv, item);
    for (size_t i = 0; i < csv->fields->len; i++) {
        append_json(csv, out, csv->values[i]);
        g_string_append_c(out, ',');
    }
    end_line(out);
}
