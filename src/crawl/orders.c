#include "crawl/orders.h"

#include "base/hash.h"
#include "crawl/facts.h"
#include "store/reader.h"

enum { RESULT_OVERHEAD = 2048 };

typedef struct {
    Result result;
    Task *task;
    Keeper *keeper;
    int64_t weight;
    char *mended_type;
} Settlement;

static void release(Result *result) {
    Settlement *settlement = (Settlement *)result;
    Keeper_weigh(settlement->keeper, -settlement->weight);
    Task_free(settlement->task);
    g_free(settlement->mended_type);
    g_free(settlement);
}

static const char *text_header(const Response *response, const char *name) {
    const char *value = Response_header(response, name);
    return value && *value && g_utf8_validate(value, -1, NULL) ? value : NULL;
}

static void fill_result(Settlement *settlement) {
    const Task *task = settlement->task;
    const Attempt *attempt = task->attempt;
    const Response *response = &attempt->response;
    const char *type = Response_content_type(response);
    if (type && !g_utf8_validate(type, -1, NULL))
        type = settlement->mended_type = g_utf8_make_valid(type, -1);
    bool ok = attempt->verdict.outcome == OUTCOME_OK;
    settlement->result = (Result){
        .claim = task->claim,
        .record = {.id = task->claim->id,
                   .url = task->claim->url,
                   .final_url = Task_url(task),
                   .redirects = task->redirects ? task->redirects->str : NULL,
                   .outcome = attempt->verdict.outcome,
                   .reason = attempt->verdict.reason,
                   .cause = attempt->verdict.cause,
                   .message = attempt->verdict.message,
                   .status = response->status,
                   .content_type = type,
                   .bytes = attempt->bytes,
                   .elapsed = task->elapsed,
                   .attempts = task->attempts,
                   .fetched_at = attempt->fetched_at,
                   .title = attempt->title,
                   .data = task->harvest.data,
                   .recipe = task->harvest.recipe,
                   .etag = ok ? text_header(response, "ETag") : NULL,
                   .last_modified = ok ? text_header(response, "Last-Modified") : NULL},
        .body = task->harvest.body,
        .links = task->harvest.links,
        .link_count = task->harvest.link_count,
        .digest = task->harvest.digest,
        .not_modified = ok && response->status == 304,
        .release = release,
    };
}

static void settle(const Order *order, Giver *giver) {
    Settlement *settlement = order->data;
    fill_result(settlement);
    Store_settle(giver->store, &settlement->result);
}

Order Order_settle(Keeper *keeper, Task *task) {
    Settlement *settlement = g_new(Settlement, 1);
    *settlement = (Settlement){
        .task = task, .keeper = keeper, .weight = (int64_t)task->harvest.weight + RESULT_OVERHEAD};
    Keeper_weigh(keeper, settlement->weight);
    return (Order){settle, settlement, .is_fetch = task->kind == TASK_PAGE && task->attempts > 0};
}

static void drop(const Order *order, Giver *giver) {
    Task *task = order->data;
    Store_drop(giver->store, task->claim);
    Task_free(task);
}

Order Order_drop(Task *task) {
    return (Order){.carry_out = drop, .data = task};
}

static void hop(const Order *order, Giver *giver) {
    Task *task = order->data;
    Store_hop(giver->store, task->claim, task->redirects->str, task);
}

Order Order_hop(Task *task) {
    return (Order){.carry_out = hop, .data = task};
}

static void forget_hops(const Order *order, Giver *giver) {
    Store_forget_hops(giver->store, (UrlId)order->number);
}

Order Order_forget_hops(UrlId id) {
    return (Order){forget_hops, .number = id};
}

static void want(const Order *order, Giver *giver) {
    Store_want(giver->store, (HostId)order->number, (uint32_t)order->other_number);
}

Order Order_want(HostId host, uint32_t count) {
    return (Order){want, .number = host, .other_number = count};
}

static void yield(const Order *order, Giver *giver) {
    Store_yield(giver->store, (HostId)order->number);
}

Order Order_yield(HostId host) {
    return (Order){yield, .number = host, .commits = true};
}

static void put_fact(const Order *order, Giver *giver) {
    Store_put_fact(giver->store, order->text, order->other_text);
}

Order Order_fact(const char *prefix, const char *suffix, const char *value) {
    return (Order){put_fact, .text = g_strconcat(prefix, suffix, NULL),
                   .other_text = g_strdup(value)};
}

static void publish(const Order *order, Giver *giver) {
    Store_publish(giver->store, order->text);
}

Order Order_publish(char *owned_snapshot) {
    return (Order){publish, .text = owned_snapshot};
}

static void change_rules(const Order *order, Giver *giver) {
    Rules_unref(giver->rules);
    giver->rules = order->data;
    g_autofree char *job = Settings_to_job(giver->rules->settings, true);
    Store_put_fact(giver->store, FACT_SETTINGS, job);
    Store_limit_depth(giver->store, giver->rules->stored_depth);
    if (order->number)
        Store_requeue_all(giver->store);
}

Order Order_rules(Rules *rules, bool deepens) {
    return (Order){change_rules, Rules_ref(rules), .number = deepens};
}

static void add(const Order *order, Giver *giver) {
    // The user's latest word beats an earlier `exclude`.
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Giver unfiltered = *giver;
    unfiltered.drops = none;
    Giver_give(&unfiltered, order->text, order->other_text, true,
               POSITION_ADDED(g_get_real_time()));
}

Order Order_add(const char *clean_url, const char *login) {
    return (Order){add, .text = g_strdup(clean_url), .other_text = g_strdup(login),
                   .commits = true};
}

static void retry(const Order *order, Giver *giver) {
    FailureFilter filter = {(Reason)order->number, (int)order->other_number, order->text,
                            order->other_text};
    Store_retry(giver->store, &filter);
}

Order Order_retry(const FailureFilter *filter) {
    return (Order){retry,
                   .text = g_strdup(filter->cause),
                   .other_text = g_strdup(filter->url),
                   .number = filter->reason,
                   .other_number = (uint64_t)filter->status,
                   .commits = true};
}

static void exclude(const Order *order, Giver *giver) {
    GRegex *pattern = order->data;
    g_autofree char *key = g_strconcat(FACT_DROP, g_regex_get_pattern(pattern), NULL);
    Store_put_fact(giver->store, key, "yes");
    Store_drop_matching(giver->store, pattern);
    g_ptr_array_add(giver->drops, pattern);
}

Order Order_exclude(GRegex *pattern) {
    return (Order){exclude, g_regex_ref(pattern), .commits = true};
}

typedef struct {
    Keeper *keeper;
    UrlId id;
    int64_t weight;
} Revision;

static void revise(const Order *order, Giver *giver) {
    g_autofree Revision *revision = order->data;
    Store_revise(giver->store, revision->id, order->number, order->text, order->other_number,
                 order->text ? Hash_bytes(order->text, strlen(order->text)) : 0);
    Keeper_weigh(revision->keeper, -revision->weight);
}

Order Order_revise(Keeper *keeper, const Record *record, const char *data, uint64_t recipe) {
    Revision *revision = g_new(Revision, 1);
    *revision =
        (Revision){keeper, record->id, (data ? (int64_t)strlen(data) : 0) + RESULT_OVERHEAD};
    Keeper_weigh(keeper, revision->weight);
    return (Order){revise, revision, g_strdup(data), .number = record->sequence,
                   .other_number = recipe};
}

static void end_refresh(const Order *order, Giver *giver) {
    (void)order;
    Store_end_refresh(giver->store);
}

Order Order_commit(bool complete) {
    return (Order){complete ? end_refresh : NULL, .commits = true};
}
