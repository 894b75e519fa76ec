#include "store/ledger/earlier.h"

#include "base/hash.h"
#include "store/node.h"

static uint64_t outline(const char *data, const char *title, int64_t bytes) {
    if (data)
        return Hash_bytes(data, strlen(data));
    return (title ? Hash_bytes(title, strlen(title)) : 0) + (uint64_t)bytes;
}

static const char *keep(char **room, const Value *text) {
    if (!text->bytes)
        return NULL;
    char *copy = memcpy(*room, text->bytes, text->length);
    copy[text->length] = '\0';
    *room += text->length + 1;
    return copy;
}

Earlier *Earlier_new(Rows *rows) {
    const Value *cell = rows->cells;
    Earlier *earlier =
        g_malloc0(sizeof(Earlier) + cell[4].length + cell[11].length + cell[12].length + 3);
    if ((uint64_t)cell[1].number >= OUTCOME_COUNT || (uint64_t)cell[2].number >= REASON_COUNT) {
        Db_damaged(rows->db);
        return earlier;
    }
    *earlier = (Earlier){
        .tally = {.outcome = (Outcome)cell[1].number,
                  .reason = (Reason)cell[2].number,
                  .status = (int)cell[3].number,
                  .attempted = cell[5].number > 0,
                  .pass = (uint64_t)cell[6].number},
        .listed = !cell[7].null,
        .change = (Change)cell[8].number,
        .traits = (unsigned)cell[9].number,
        .has_content = !cell[10].null,
        .digest = (uint64_t)cell[10].number,
        .outline = outline(cell[13].bytes, cell[14].bytes, cell[15].number),
    };
    char *room = (char *)(earlier + 1);
    earlier->tally.cause = keep(&room, &cell[4]);
    earlier->etag = keep(&room, &cell[11]);
    earlier->last_modified = keep(&room, &cell[12]);
    return earlier;
}

bool Earlier_may_stand(const Earlier *earlier, uint64_t pass, unsigned traits) {
    return earlier->tally.outcome == OUTCOME_OK && earlier->tally.pass < pass &&
           !(traits & ~earlier->traits & WORK_TRAITS);
}

static bool is_missing(const Record *record) {
    return record->outcome == OUTCOME_FAILED && (record->status == 404 || record->status == 410) &&
           record->reason != REASON_ROBOTS;
}

bool Record_is_mishap(const Record *record) {
    return record->outcome == OUTCOME_FAILED && !is_missing(record);
}

static Change compare_answers(const Earlier *earlier, const Result *result) {
    const Record *record = &result->record;
    if (Record_is_mishap(record))
        return CHANGE_SAME;
    if (is_missing(record))
        return earlier->tally.status == 404 || earlier->tally.status == 410 ? CHANGE_SAME
                                                                            : CHANGE_GONE;
    if (record->outcome == OUTCOME_SKIPPED)
        return earlier->has_content ? CHANGE_CHANGED : CHANGE_SAME;
    if (!earlier->has_content || earlier->change == CHANGE_GONE)
        return CHANGE_NEW;
    if (result->not_modified)
        return CHANGE_SAME;
    bool same = earlier->digest && result->digest
                    ? earlier->digest == result->digest
                    : earlier->outline == outline(record->data, record->title, record->bytes);
    return same ? CHANGE_SAME : CHANGE_CHANGED;
}

Change Earlier_compare(const Earlier *earlier, const Result *result, uint64_t pass) {
    if (pass == 0)
        return CHANGE_NONE;
    if (!earlier)
        return CHANGE_NEW;
    Change change = compare_answers(earlier, result);
    // A second fetch in one pass does not undo what the first one found.
    bool again = earlier->tally.pass == pass;
    if (again && (change == CHANGE_SAME || earlier->change == CHANGE_NEW))
        return earlier->change;
    return change;
}
