#include "crawl/source/list.h"

#include "base/error.h"
#include "base/format.h"
#include "crawl/source/list_cell.h"
#include "crawl/source/list_text.h"

#include <inttypes.h>
#include <string.h>

// By how surely each parts cells where it occurs.
#define SEPARATORS "\t;,"

enum { MOST_WARNINGS = 20, NO_COLUMN = -1, SEVERAL_COLUMNS = -2 };

// Which lines a list without a header had. A mixture may mean that its cells were misread.
typedef struct {
    uint64_t plain; // one URL, without a separator
    uint64_t whole; // one URL, with a separator in it
    uint64_t split; // a URL, then a comma or semicolon and more cells
    uint64_t first_in_doubt;
} Shapes;

typedef struct {
    const char *name;
    const ListVisitor *visitor;
    ListLine line;
    GPtrArray *cells;
    GString *storage;
    CellUrl url;
    uint64_t url_count, warning_count;
    bool stopped;

    // The lines above the first URL. What they are is known only then.
    bool in_body;
    GString *header; // the likeliest of them
    uint64_t count_above, numbers_above[MOST_WARNINGS];
    bool suspect_above[MOST_WARNINGS]; // it is surely no title

    bool has_header;
    char separator;
    int column;  // of the URLs, or NO_COLUMN
    guint width; // of a header of several cells, else 0
    Shapes shapes;
} List;

// A warning never quotes its line, which may hold a password.
static void tell(const List *list, uint64_t number, const char *text) {
    g_autofree char *message = g_strdup_printf("%s:%" PRIu64 ": %s", list->name, number, text);
    list->visitor->warn(message, list->visitor->context);
}

static void warn(List *list, uint64_t number, const char *text) {
    if (++list->warning_count <= MOST_WARNINGS)
        tell(list, number, text);
}

static const char *const no_url = "skipped: no http or https URL on this line";

// Passes on the cell that was read last.
static void take(List *list, CellKind kind) {
    if (kind == CELL_TEXT) {
        warn(list, list->line.number, no_url);
    } else if (kind == CELL_BROKEN_URL) {
        warn(list, list->line.number, "skipped: the URL is not UTF-8; save the list as UTF-8");
    } else {
        if (list->url.has_space)
            warn(list, list->line.number, "the URL has a space in it, which is sent as %20");
        list->url_count++;
        list->stopped = !list->visitor->url(list->url.clean->str, list->url.clean->len,
                                            list->url.credentials, list->visitor->context);
    }
}

static CellKind read_cell(List *list, int column) {
    bool exists = column >= 0 && (guint)column < list->cells->len;
    return exists ? ListCell_read(list->cells->pdata[column], &list->url) : CELL_TEXT;
}

static void split_line(List *list, char separator) {
    ListCell_split(list->line.text, separator, list->storage, list->cells);
}

// Keeps the column with the highest score above zero, or SEVERAL_COLUMNS if two share it.
typedef struct {
    int column, score;
} Choice;

static void consider(Choice *choice, int column, int score) {
    if (score && score >= choice->score)
        *choice = (Choice){score > choice->score ? column : SEVERAL_COLUMNS, score};
}

// Splits the line by the separator that leaves the cleanest URL, and returns its column.
static int find_url(List *list, char *separator) {
    Choice best = {NO_COLUMN, 0};
    for (const char *candidate = SEPARATORS; *candidate; candidate++) {
        if (candidate[1] && !strchr(list->line.text, *candidate))
            continue;
        split_line(list, *candidate);
        Choice choice = {NO_COLUMN, 0};
        for (int i = 0; i < (int)list->cells->len; i++)
            consider(&choice, i, (int)MIN(read_cell(list, i), CELL_BROKEN_URL));
        if (choice.score > best.score) {
            best = choice;
            *separator = *candidate;
        }
    }
    if (best.column != NO_COLUMN)
        split_line(list, *separator);
    return best.column;
}

static void count_shape(List *list, uint64_t *count) {
    ++*count;
    if (count != &list->shapes.plain && !list->shapes.first_in_doubt)
        list->shapes.first_in_doubt = list->line.number;
}

// Reads a line by itself, where no header says how.
static void read_loose_row(List *list) {
    CellKind kind = ListCell_read_line(list->line.text, &list->url);
    if (kind != CELL_TEXT) {
        count_shape(list,
                    strpbrk(list->line.text, ",;") ? &list->shapes.whole : &list->shapes.plain);
        take(list, kind);
        return;
    }
    char separator = '\0';
    int column = find_url(list, &separator);
    if (column == SEVERAL_COLUMNS && read_cell(list, list->column) == CELL_TEXT) {
        warn(list, list->line.number, "skipped: several URLs on this line");
        return;
    }
    if (column == SEVERAL_COLUMNS)
        column = list->column;
    bool is_wrapped = !g_ascii_isalnum(*list->line.text);
    if (column == 0 && list->cells->len > 1 && separator != '\t' && !is_wrapped)
        count_shape(list, &list->shapes.split);
    take(list, read_cell(list, column));
}

// Whether the row has filled cells past the header's last: a separator in some cell was not quoted.
static bool overflows(const List *list) {
    for (guint i = list->width; i < list->cells->len; i++)
        if (*(const char *)list->cells->pdata[i])
            return true;
    return false;
}

// The line from the URL's column on, as one URL.
static CellKind read_to_line_end(List *list) {
    const char *cell = list->cells->pdata[list->column];
    return ListCell_read_line(list->line.text + (cell - list->storage->str), &list->url);
}

static void read_table_row(List *list) {
    split_line(list, list->separator);
    CellKind kind = read_cell(list, list->column);
    if (kind == CELL_TEXT && list->cells->len != list->width) {
        read_loose_row(list);
    } else if (kind == CELL_TEXT) {
        g_autofree char *text = g_strdup_printf("skipped: no URL in column %d", list->column + 1);
        warn(list, list->line.number, text);
    } else if (!overflows(list) ||
               ((guint)list->column + 1 == list->width && read_to_line_end(list) == kind)) {
        take(list, kind);
    } else {
        warn(list, list->line.number,
             "more cells than the header has; if the URL holds a separator, put it in quotes");
        take(list, read_cell(list, list->column));
    }
}

// The header's separator is the one that gives it the most cells.
static char split_header(const char *header, GString *storage, GPtrArray *titles) {
    char best = *SEPARATORS;
    guint most = 0;
    for (const char *candidate = SEPARATORS; *candidate; candidate++) {
        ListCell_split(header, *candidate, storage, titles);
        if (titles->len > most)
            best = *candidate;
        most = MAX(most, titles->len);
    }
    ListCell_split(header, best, storage, titles);
    return best;
}

// A title counts for more than the first row, whose URL may be missing.
static int score_column(List *list, int column, TitleRank rank) {
    CellKind kind = read_cell(list, column);
    bool is_empty = (guint)column >= list->cells->len || !*(char *)list->cells->pdata[column];
    if (rank == TITLE_URL || (rank == TITLE_QUALIFIED && is_empty))
        kind = CELL_URL;
    return kind == CELL_TEXT ? 0 : 2 * (int)rank + (kind == CELL_BARE_URL ? 1 : 2);
}

// Decides whether the line above the first URL is a header, and if so which column it points to.
static void read_header(List *list) {
    g_autoptr(GString) storage = g_string_new(NULL);
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    const char *header = list->header->str;
    char separator = split_header(header, storage, titles);
    split_line(list, separator);

    Choice choice = {NO_COLUMN, 0};
    bool names_urls = false;
    for (int i = 0; i < (int)titles->len; i++) {
        TitleRank rank = ListCell_rank_title(titles->pdata[i]);
        int score = score_column(list, i, rank);
        consider(&choice, i, score);
        names_urls |= score && rank != TITLE_OTHER;
    }
    // "Links, March" is a title, and must not split the URLs below it.
    bool is_prose = strstr(header, ", ") && !strchr(header, '"') && separator == ',' &&
                    ListCell_read_line(list->line.text, &list->url) != CELL_TEXT;
    bool fits = titles->len > 1 && titles->len == list->cells->len && choice.column != NO_COLUMN;
    list->has_header = (names_urls || fits) && !is_prose;
    if (list->has_header && titles->len > 1) {
        list->separator = separator;
        list->column = choice.column;
        list->width = titles->len;
    }
}

static void warn_of_lines_above(List *list) {
    for (uint64_t i = 0; i < MIN(list->count_above, (uint64_t)MOST_WARNINGS); i++)
        if (!list->has_header || list->suspect_above[i])
            warn(list, list->numbers_above[i], no_url);
    if (!list->has_header && list->count_above > MOST_WARNINGS)
        list->warning_count += list->count_above - MOST_WARNINGS;
}

// Whether the line has several cells, one of which names a URL column outright.
static bool is_sure_header(List *list, const char *line) {
    split_header(line, list->storage, list->cells);
    for (guint i = 0; list->cells->len > 1 && i < list->cells->len; i++)
        if (ListCell_rank_title(list->cells->pdata[i]) >= TITLE_SYNONYM)
            return true;
    return false;
}

static void note_line_above(List *list) {
    // Below a sure header, only another such can be the real one. The rest are rows without a URL.
    bool is_row = is_sure_header(list, list->header->str) && !is_sure_header(list, list->line.text);
    if (!is_row)
        g_string_assign(list->header, list->line.text);
    if (list->count_above < MOST_WARNINGS) {
        list->numbers_above[list->count_above] = list->line.number;
        list->suspect_above[list->count_above] = is_row || strstr(list->line.text, "//");
    }
    list->count_above++;
}

// Looks at a line at the top, which is a title, a header or the first row with a URL.
static bool look_for_body(List *list, GError **error) {
    char separator = '\0';
    bool is_one_url = ListCell_read_line(list->line.text, &list->url) != CELL_TEXT;
    list->column = is_one_url ? 0 : find_url(list, &separator);
    if (list->column == NO_COLUMN) {
        note_line_above(list);
        return true;
    }
    list->in_body = true;
    if (list->count_above)
        read_header(list);
    if (list->column == SEVERAL_COLUMNS)
        return Error_set(error, ERROR_USAGE,
                         "%s:%" PRIu64 ": several columns hold URLs: in a header row, name the "
                         "one to fetch \"url\"",
                         list->name, list->line.number);
    warn_of_lines_above(list);
    return true;
}

// Leaves a tab at the start alone: it stands for an empty cell. False for a line to pass over.
static bool tidy(ListLine *line) {
    char *text = ListCell_trim(line->text, &line->length);
    while (text > line->text && text[-1] == '\t')
        text--;
    line->text = text;
    return text[strspn(text, "\t ")] != '#' && text[strspn(text, SEPARATORS " \"")];
}

static void sum_up(const List *list) {
    const Shapes *shapes = &list->shapes;
    bool mixed = shapes->split && (shapes->whole || shapes->plain);
    if (!list->has_header && (mixed || (shapes->whole > 1 && !shapes->plain)))
        tell(list, shapes->first_in_doubt,
             "a comma or semicolon was kept in each line that is one URL, and parted cells in any "
             "other; a header row, \"url\" or \"url,name\", says which is meant");
    if (list->warning_count > MOST_WARNINGS) {
        g_autofree char *text = g_strdup_printf(
            "%s more warnings up to here", Format_count(list->warning_count - MOST_WARNINGS).text);
        tell(list, list->line.number, text);
    }
}

static bool read_lines(List *list, ListText *text, GError **error) {
    GError *fault = NULL;
    for (ListLine line; !list->stopped && ListText_next(text, &line, &fault);) {
        if (!tidy(&line))
            continue;
        list->line = line;
        if (!list->in_body && !look_for_body(list, error))
            return false;
        if (list->in_body)
            (list->width ? read_table_row : read_loose_row)(list);
    }
    if (fault) {
        g_propagate_error(error, fault);
        return false;
    }
    if (!list->in_body)
        warn_of_lines_above(list);
    sum_up(list);
    return list->url_count ||
           Error_set(error, ERROR_USAGE, "%s holds no http or https URL", list->name);
}

bool List_read(int descriptor, const char *name, const ListVisitor *visitor, GError **error) {
    g_autoptr(ListText) text = ListText_new(descriptor, name, visitor);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_autoptr(GString) storage = g_string_new(NULL);
    g_autoptr(GString) header = g_string_new(NULL);
    g_autoptr(GString) clean = g_string_new(NULL);
    List list = {.name = name,
                 .visitor = visitor,
                 .cells = cells,
                 .storage = storage,
                 .url.clean = clean,
                 .header = header};
    bool ok = read_lines(&list, text, error);
    g_free(list.url.credentials);
    return ok;
}
