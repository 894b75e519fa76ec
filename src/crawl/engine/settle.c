#include "crawl/engine/state.h"

// The fields changed while it was being read, or it keeps data from before they did.
static bool has_stale_data(const Engine *engine, const Task *task) {
    const Attempt *attempt = task->attempt;
    return engine->revising.began && attempt->verdict.outcome == OUTCOME_OK &&
           task->claim->traits & TRAIT_EXTRACT && task->harvest.recipe != engine->rules->recipe &&
           (attempt->bytes > 0 || attempt->response.status == 304);
}

void Settle_task(Task *task, void *data) {
    Engine *engine = data;
    Verdict *verdict = &task->attempt->verdict;
    // A sitemap that was not read leaves the crawl incomplete, whatever the cause.
    if (task->kind == TASK_SITEMAP && verdict->outcome == OUTCOME_SKIPPED)
        verdict->outcome = OUTCOME_FAILED;
    if (verdict->outcome != OUTCOME_OK)
        Log_write(verdict->outcome == OUTCOME_FAILED ? LOG_WARNING : LOG_DEBUG, task->claim->url,
                  "%s: %s", Outcome_name(verdict->outcome), verdict->message);
    bool stale = has_stale_data(engine, task);
    Order order = Order_settle(engine->keeper, task);
    if (order.is_fetch) {
        engine->fetches_ordered++;
        Stats_count_page(&engine->stats, g_get_monotonic_time());
    }
    Engine_order(engine, order);
    if (stale)
        engine->revising.due_order = engine->last_order;
}

void Settle_on_rewound(Task *task, void *engine) {
    if (task->kind == TASK_PAGE)
        Engine_order(engine, Order_forget_hops(task->claim->id));
}
