#include "ui/work/trial.h"

#include "store/body.h"

#define TYPING_PAUSE (150 * MILLISECOND)
#define SLICE (50 * MILLISECOND)
#define MATCHES_NOTHING "none=/.."

enum { SAMPLE_PAGES = 200, SAMPLE_BYTES = 64 << 20, MOST_READS = 100, PAGES_A_READ = 20 };

typedef struct {
    Errand errand;
    Trial *trial;
    GPtrArray *pages;
    char *draft, *each, *first_url;
    guint first, end; // the pages to try, and then those that were tried
    Micros not_before;
    Tally *tallies;
    Closeup closeup;
} Attempt;

static void clear_closeup(Closeup *closeup) {
    g_clear_pointer(&closeup->strings, g_string_chunk_free);
    g_free((void *)closeup->result.lines);
    *closeup = (Closeup){0};
}

static void free_tallies(Tally *tallies, guint count) {
    for (guint i = 0; tallies && i < count; i++)
        g_free(tallies[i].value);
    g_free(tallies);
}

void Trial_init(Trial *trial, Watch *watch, const char *first_url) {
    *trial = (Trial){.pages = g_ptr_array_new(), .watch = watch, .first_url = g_strdup(first_url)};
}

void Trial_clear(Trial *trial) {
    Errand_abandon(&trial->loading);
    Errand_abandon(&trial->looking);
    Errand_abandon(&trial->sampling);
    free_tallies(trial->tallies, trial->pages->len);
    g_ptr_array_unref(trial->pages);
    clear_closeup(&trial->closeup);
    g_free(trial->fault);
    g_free(trial->first_url);
    g_free(trial->draft);
}

static void release(Errand *errand) {
    Attempt *attempt = (Attempt *)errand;
    free_tallies(attempt->tallies, attempt->end);
    g_ptr_array_unref(attempt->pages);
    clear_closeup(&attempt->closeup);
    g_free(attempt->draft);
    g_free(attempt->each);
    g_free(attempt->first_url);
}

static Attempt *new_attempt(Trial *trial, Errand errand, guint first) {
    Attempt *attempt = g_new0(Attempt, 1);
    *attempt = (Attempt){errand,
                         trial,
                         g_ptr_array_ref(trial->pages),
                         g_strdup(trial->draft),
                         g_strdup(trial->watch->settings->each),
                         g_strdup(trial->first_url),
                         .first = first};
    attempt->errand.release = release;
    return attempt;
}

// Moves the pages that fields apply to into the sample, and returns the size of their bodies.
static size_t take_pages(Attempt *attempt, GPtrArray *found) {
    size_t bytes = 0;
    while (found->len > 0) {
        Item *item = g_ptr_array_steal_index(found, 0);
        bool is_repeat =
            attempt->pages->len > 0 && !g_strcmp0(item->record.url, attempt->first_url);
        if (item->body && item->record.traits & TRAIT_EXTRACT && !is_repeat &&
            attempt->pages->len < SAMPLE_PAGES) {
            bytes += g_bytes_get_size(item->body);
            g_ptr_array_add(attempt->pages, item);
        } else {
            Item_free(item);
        }
    }
    return bytes;
}

static void load(Errand *errand, StoreReader *reader) {
    Attempt *attempt = (Attempt *)errand;
    g_ptr_array_unref(attempt->pages);
    attempt->pages = g_ptr_array_new_with_free_func(Item_free);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(Item_free);
    RecordQuery query = {
        ORDER_NEWEST, 1U << OUTCOME_OK, {.url = attempt->first_url}, .bodies = true};
    if (attempt->first_url &&
        !Item_read(reader, &query, &(RecordCursor){0}, 1, found, &errand->error))
        return;
    size_t bytes = take_pages(attempt, found);
    query.failure.url = NULL;
    RecordCursor cursor = {0};
    for (int reads = 0; reads < MOST_READS && !cursor.at_end && !errand->abandoned; reads++) {
        if (attempt->pages->len == SAMPLE_PAGES || bytes > SAMPLE_BYTES ||
            !Item_read(reader, &query, &cursor, PAGES_A_READ, found, &errand->error))
            return;
        bytes += take_pages(attempt, found);
    }
}

static void finish_loading(Errand *errand) {
    Attempt *attempt = (Attempt *)errand;
    Trial *trial = attempt->trial;
    trial->loading = NULL;
    trial->is_loaded = true;
    trial->loaded_at = g_get_monotonic_time();
    g_free(trial->fault);
    trial->fault = errand->error ? g_strdup(errand->error->message) : NULL;
    g_ptr_array_unref(trial->pages);
    trial->pages = g_ptr_array_ref(attempt->pages);
    trial->tallies = g_new0(Tally, trial->pages->len);
    trial->page = G_MAXUINT; // not looked at yet
}

static bool try_page(Preview *preview, const Item *item, bool excerpt, PreviewResult *result,
                     GString *body, GError **error) {
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    size_t length;
    const void *packed = g_bytes_get_data(item->body, &length);
    return BodyCodec_unpack(codec, packed, length, body, error) &&
           Preview_run(
               preview,
               &(Page){item->record.final_url, item->record.content_type, body->str, body->len},
               excerpt, result, error);
}

static const char *keep(Closeup *closeup, const char *text) {
    return text ? g_string_chunk_insert(closeup->strings, text) : NULL;
}

static void keep_result(Closeup *closeup, const PreviewResult *result) {
    PreviewLine *lines = g_memdup2(result->lines, result->line_count * sizeof *lines);
    for (size_t i = 0; i < result->line_count; i++)
        lines[i].text = keep(closeup, lines[i].text);
    closeup->result = *result;
    closeup->result.lines = lines;
    closeup->result.value = keep(closeup, result->value);
}

static void look(Errand *errand, G_GNUC_UNUSED StoreReader *reader) {
    Attempt *attempt = (Attempt *)errand;
    Closeup *closeup = &attempt->closeup;
    closeup->strings = g_string_chunk_new(4096);
    g_autoptr(Preview) draft =
        attempt->draft ? Preview_new(attempt->draft, attempt->each, &errand->error) : NULL;
    g_autoptr(Preview) plain = draft ? NULL : Preview_new(MATCHES_NOTHING, NULL, NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    PreviewResult result;
    Micros began = g_get_monotonic_time();
    if (attempt->first < attempt->pages->len &&
        try_page(draft ? draft : plain, attempt->pages->pdata[attempt->first], true, &result, body,
                 draft ? &errand->error : NULL))
        keep_result(closeup, &result);
    closeup->took = g_get_monotonic_time() - began;
    closeup->fault = keep(closeup, errand->error ? errand->error->message : NULL);
    if (!draft)
        return;
    closeup->language = keep(closeup, Preview_language(draft));
    closeup->xpath = keep(closeup, Preview_xpath(draft));
    closeup->take = keep(closeup, Preview_take(draft));
    closeup->hint = keep(closeup, Preview_hint(draft));
}

static Tally tally_of(const PreviewResult *result) {
    char *value = Item_value_text(result->value);
    return (Tally){
        true, !value || result->items_matched<result->items, result->matches> result->items_matched,
        value};
}

static void finish_looking(Errand *errand) {
    Attempt *attempt = (Attempt *)errand;
    Trial *trial = attempt->trial;
    trial->looking = NULL;
    clear_closeup(&trial->closeup);
    trial->closeup = attempt->closeup;
    attempt->closeup = (Closeup){0};
    if (trial->closeup.result.value && trial->closeup.language &&
        !trial->tallies[attempt->first].tried)
        trial->tallies[attempt->first] = tally_of(&trial->closeup.result);
}

static void sample(Errand *errand, G_GNUC_UNUSED StoreReader *reader) {
    Attempt *attempt = (Attempt *)errand;
    while (g_get_monotonic_time() < attempt->not_before && !errand->abandoned)
        g_usleep(5 * MILLISECOND);
    g_autoptr(Preview) preview = Preview_new(attempt->draft, attempt->each, &errand->error);
    g_autoptr(GString) body = g_string_new(NULL);
    attempt->tallies = g_new0(Tally, attempt->pages->len);
    Micros deadline = g_get_monotonic_time() + SLICE;
    for (attempt->end = attempt->first;
         preview && attempt->end < attempt->pages->len && !errand->abandoned;) {
        PreviewResult result;
        bool read =
            try_page(preview, attempt->pages->pdata[attempt->end], false, &result, body, NULL);
        attempt->tallies[attempt->end++] =
            read ? tally_of(&result) : (Tally){.tried = true, .missed = true};
        if (g_get_monotonic_time() > deadline)
            break;
    }
}

static void send_sample(Trial *trial, Micros not_before);

static void finish_sampling(Errand *errand) {
    Attempt *attempt = (Attempt *)errand;
    Trial *trial = attempt->trial;
    trial->sampling = NULL;
    for (guint i = attempt->first; i < attempt->end; i++) {
        Tally replaced = trial->tallies[i];
        trial->tallies[i] = attempt->tallies[i];
        attempt->tallies[i] = replaced;
    }
    trial->tried = attempt->end;
    Watch_stir(trial->watch);
    if (trial->tried < trial->pages->len && !errand->error)
        send_sample(trial, 0);
    else
        trial->watch->is_new = true;
}

static void send_sample(Trial *trial, Micros not_before) {
    Attempt *attempt =
        new_attempt(trial, (Errand){sample, .finish = finish_sampling}, trial->tried);
    attempt->not_before = not_before;
    trial->sampling = &attempt->errand;
    Crew_post(trial->watch->crew, LANE_SEARCH, trial->sampling);
}

static void restart_sample(Trial *trial) {
    Errand_abandon(&trial->sampling);
    free_tallies(trial->tallies, trial->pages->len);
    trial->tallies = g_new0(Tally, trial->pages->len);
    trial->tried = 0;
    if (trial->draft && trial->pages->len > 0)
        send_sample(trial, g_get_monotonic_time() + TYPING_PAUSE);
}

void Trial_run(Trial *trial, const char *draft, guint page) {
    bool wants_pages = trial->pages->len == 0 && g_get_monotonic_time() > trial->loaded_at + SECOND;
    if (wants_pages && !trial->loading) {
        trial->loading =
            &new_attempt(trial, (Errand){load, finish_loading, .awaited = true}, 0)->errand;
        Crew_post(trial->watch->crew, LANE_STORE, trial->loading);
    }
    bool is_other = g_strcmp0(draft, trial->draft) != 0 || trial->page == G_MAXUINT;
    if (!is_other && page == trial->page)
        return;
    g_free(trial->draft);
    trial->draft = g_strdup(draft);
    trial->page = page;
    if (is_other)
        restart_sample(trial);
    Errand_abandon(&trial->looking);
    trial->looking =
        &new_attempt(trial, (Errand){look, finish_looking, .awaited = true}, page)->errand;
    Crew_post(trial->watch->crew, LANE_STORE, trial->looking);
}
