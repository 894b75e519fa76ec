// JSON, JSON Lines and CSV, to a file or a stream.
#include "base/error.h"
#include "base/text.h"
#include "export/csv.h"
#include "export/outlet.h"
#include "export/writer.h"
#include "page/value/json_text.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    Writer writer;
    OutputFormat format;
    Outlet outlet;
    bool to_terminal;
    Row *row;
    Csv *csv; // once the header is written
    bool has_rows;
    GString *batch;
} TextWriter;

static bool fail(TextWriter *self, GError **error) {
    self->writer.reader_left = errno == EPIPE;
    return Writer_fail(&self->writer, error, ERROR_FAILURE, g_strerror(errno));
}

static bool begin(Writer *writer, GError **error) {
    TextWriter *self = (TextWriter *)writer;
    if (!Outlet_begin(&self->outlet))
        return fail(self, error);
    self->to_terminal = isatty(self->outlet.descriptor);
    self->has_rows = false;
    g_string_assign(self->batch, self->format == FORMAT_JSON ? "[\n" : "");
    // Excel reads a file as UTF-8 only if it has the mark, which would trouble a pipe's reader.
    if (self->format == FORMAT_CSV && S_ISREG(self->outlet.type))
        g_string_append_unichar(self->batch, 0xFEFF);
    return true;
}

static void append_key(TextWriter *self, JsonSpan key) {
    for (const cJSON *cell = self->row->object.child; cell; cell = cell->next) {
        if (key.length == strlen(cell->string) + 2 &&
            g_str_has_prefix(key.text + 1, cell->string)) {
            g_autofree char *name = Row_name_field(self->row, &self->writer.layout, cell->string);
            JsonText_append_string(self->batch, name, strlen(name));
            return;
        }
    }
    g_string_append_len(self->batch, key.text, (gssize)key.length);
}

// Adds an item's members to the object that the batch ends with.
static void append_members(TextWriter *self, const char *item) {
    g_string_truncate(self->batch, self->batch->len - 1);
    for (JsonWalk walk = JsonWalk_enter(item); JsonWalk_next(&walk);) {
        g_string_append_c(self->batch, ',');
        append_key(self, walk.key);
        g_string_append_c(self->batch, ':');
        g_string_append_len(self->batch, walk.value.text, (gssize)walk.value.length);
    }
    g_string_append_c(self->batch, '}');
}

static void append_object(TextWriter *self, const char *item) {
    if (self->format == FORMAT_JSON && self->has_rows)
        g_string_append(self->batch, ",\n");
    self->has_rows = true;
    Row_append_json(self->row, self->batch);
    if (item)
        append_members(self, item);
    if (self->format == FORMAT_JSONL)
        g_string_append_c(self->batch, '\n');
}

static void append_row(TextWriter *self, const char *item) {
    if (self->csv)
        Csv_append(self->csv, self->row, item, self->batch);
    else
        append_object(self, item);
}

// The header waits for the first record, which tells whether a refresh is under way.
static void fill_row(TextWriter *self, const Record *record, bool has_body) {
    Layout *layout = &self->writer.layout;
    Row_fill(self->row, layout, record, has_body);
    if (self->format == FORMAT_CSV && !self->csv) {
        layout->with_change |= !layout->items && record->change != CHANGE_NONE;
        self->csv = Csv_begin(layout, self->row, self->batch);
    }
}

static size_t add(Writer *writer, const Record *record, GBytes *body) {
    TextWriter *self = (TextWriter *)writer;
    fill_row(self, record, body != NULL);
    size_t items = 0;
    if (writer->layout.items || self->csv) {
        for (JsonWalk walk = Items_of(record); JsonWalk_next(&walk); items++)
            append_row(self, walk.value.text);
    }
    if (writer->layout.items)
        return items;
    if (items == 0)
        append_row(self, NULL);
    return 1;
}

// \uXXXX means the same inside a JSON string, and is at least readable in CSV.
static void escape_for_terminal(GString *text) {
    g_autofree char *raw = g_utf8_make_valid(text->str, (gssize)text->len);
    g_string_truncate(text, 0);
    for (const char *at = raw; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (Text_is_printable(character) || *at == '\n' || g_str_has_prefix(at, "\r\n"))
            g_string_append_unichar(text, character);
        else
            g_string_append_printf(text, "\\u%04x", character);
    }
}

static bool flush(Writer *writer, GError **error) {
    TextWriter *self = (TextWriter *)writer;
    if (self->to_terminal)
        escape_for_terminal(self->batch);
    bool written = Outlet_write(&self->outlet, self->batch->str, self->batch->len);
    g_string_truncate(self->batch, 0);
    return written || fail(self, error);
}

static bool end(Writer *writer, bool whole, GError **error) {
    TextWriter *self = (TextWriter *)writer;
    if (self->format == FORMAT_JSON)
        g_string_append(self->batch, self->has_rows ? "\n]\n" : "]\n");
    // Even CSV without rows has its header.
    fill_row(self, &(Record){.url = "", .outcome = OUTCOME_SKIPPED}, false);
    g_clear_pointer(&self->csv, Csv_free);
    bool flushed = whole && flush(writer, error);
    bool ended = Outlet_end(&self->outlet, flushed);
    return flushed && (ended || fail(self, error));
}

static void clear(Writer *writer) {
    TextWriter *self = (TextWriter *)writer;
    Outlet_clear(&self->outlet);
    Row_free(self->row);
    g_string_free(self->batch, TRUE);
}

static OutputFormat format_by_ending(const char *path, const Outlet *outlet) {
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".json"))
        return FORMAT_JSON;
    if (g_str_has_suffix(name, ".csv"))
        return FORMAT_CSV;
    bool lines = g_str_has_suffix(name, ".jsonl") || g_str_has_suffix(name, ".ndjson");
    return lines || !outlet->replaces ? FORMAT_JSONL : FORMAT_BY_ENDING;
}

Writer *TextWriter_open(const char *path, OutputFormat format, GError **error) {
    static const WriterOperations OPERATIONS = {begin, add, flush, end, clear};
    TextWriter *self = g_new(TextWriter, 1);
    *self = (TextWriter){.writer = {.operations = &OPERATIONS,
                                    .kind = g_str_equal(path, "-") ? WRITER_STDOUT : WRITER_FILE},
                         .row = Row_new(),
                         .batch = g_string_new(NULL)};
    const char *fault =
        Outlet_init(&self->outlet, path, &self->writer.abandoned) ? NULL : g_strerror(errno);
    bool is_stdout = !self->outlet.path && self->outlet.descriptor == STDOUT_FILENO && !fault;
    self->writer.label = g_strdup(is_stdout ? "stdout" : path);
    self->writer.waits_for_others = !S_ISREG(self->outlet.type);
    self->format = format == FORMAT_BY_ENDING ? format_by_ending(path, &self->outlet) : format;
    if (!fault && self->format == FORMAT_BY_ENDING)
        fault = "its name should end in .json, .jsonl or .csv, or give --format";
    if (!fault)
        return &self->writer;
    Writer_fail(&self->writer, error, ERROR_USAGE, fault);
    Writer_free(&self->writer);
    return NULL;
}
