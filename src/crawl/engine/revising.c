#include "crawl/engine/state.h"

#include "crawl/facts.h"

#include <inttypes.h>

void Revising_schedule(Engine *engine) {
    Revising *revising = &engine->revising;
    if (revising->reviser)
        Reviser_cancel(revising->reviser);
    Order forget = Order_fact(FACT_RECIPE, NULL, NULL);
    forget.commits = true;
    Engine_order(engine, forget);
    revising->due_order = engine->last_order;
    revising->began = true;
}

static void take_finished(void *reviser, void *data) {
    Engine *engine = data;
    engine->revising.complete = Reviser_finish(reviser);
    engine->revising.reviser = NULL;
    Engine_order(engine, Order_commit(false));
}

void Revising_step(Engine *engine) {
    Revising *revising = &engine->revising;
    if (!revising->began)
        return;
    Mailbox_deliver(&revising->done, take_finished, engine);
    if (revising->reviser || !revising->due_order || engine->orders_durable < revising->due_order)
        return;
    revising->due_order = 0;
    revising->reviser = Reviser_start(&engine->place, engine->rules, engine->keeper,
                                      engine->matches, &revising->done);
}

bool Revising_is_idle(const Engine *engine) {
    return !engine->revising.reviser && !engine->revising.due_order;
}

// Without the fact, the next run goes over the stored pages again.
void Revising_stop(Engine *engine) {
    Revising *revising = &engine->revising;
    if (revising->reviser) {
        Reviser_cancel(revising->reviser);
        Reviser_finish(revising->reviser);
    } else if (revising->complete && !revising->due_order && engine->finished) {
        g_autofree char *recipe = g_strdup_printf("%" PRIu64, engine->rules->recipe);
        Engine_order(engine, Order_fact(FACT_RECIPE, NULL, recipe));
    }
}
