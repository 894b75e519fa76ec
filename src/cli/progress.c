#include "cli/progress.h"

#include "base/format.h"
#include "cli/console.h"

static char *why_idle(const Snapshot *snapshot) {
    if (snapshot->notice)
        return g_strconcat("  ", snapshot->notice, NULL);
    if (snapshot->held_by == HOLD_NONE || snapshot->held_by == HOLD_EMPTY)
        return g_strdup("");
    const char *example = snapshot->held_example[snapshot->held_by];
    return g_strconcat("  held by ", Hold_name(snapshot->held_by), example ? ": " : NULL, example,
                       NULL);
}

void Progress_show(Remote *crawl) {
    g_autoptr(Snapshot) snapshot = crawl->snapshot(crawl, &(SnapshotQuery){0}, NULL);
    if (!snapshot)
        return;
    const Totals *totals = &snapshot->totals;
    g_autofree char *why = why_idle(snapshot);
    Console_progress("%s  %s ok  %s failed  %s queued  %u/%u slots  %.1f/s%s",
                     Format_stopwatch(snapshot->elapsed).text,
                     Format_count(totals->outcomes[OUTCOME_OK]).text,
                     Format_count(totals->outcomes[OUTCOME_FAILED]).text,
                     Format_count(Snapshot_waiting(snapshot)).text, snapshot->active,
                     snapshot->slots, snapshot->pages_per_second, why);
}
