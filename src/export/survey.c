#include "export/survey.h"

#include "page/reader.h"

void Survey_clear(Survey *survey) {
    g_clear_pointer(&survey->fields, g_ptr_array_unref);
    g_clear_pointer(&survey->linked_from, g_hash_table_unref);
}

static void note_newest(const Record *record, G_GNUC_UNUSED const void *body,
                        G_GNUC_UNUSED size_t length, void *context) {
    Survey *survey = context;
    survey->last_sequence = record->sequence;
    survey->refreshed = record->change != CHANGE_NONE;
}

bool Survey_take(Survey *survey, const Settings *settings, bool with_links, GError **error) {
    survey->fields = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < settings->fields->len; i++)
        g_ptr_array_add(survey->fields, Field_name(settings->fields->pdata[i]));
    g_autoptr(StoreReader) reader = StoreReader_open(survey->place, error);
    Totals totals;
    if (!reader || !StoreReader_totals(reader, &totals, error))
        return false;
    survey->failures = totals.outcomes[OUTCOME_FAILED];
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        survey->records += totals.outcomes[outcome];
    if (!StoreReader_first_records(reader, &(RecordQuery){.order = ORDER_NEWEST}, 1, note_newest,
                                   survey, error))
        return false;
    if (with_links)
        survey->linked_from = StoreReader_linked_from(reader, error);
    return !with_links || survey->linked_from;
}
