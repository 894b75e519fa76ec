// The orders that the keeper takes. Each copies its text, unless it says otherwise.
#pragma once

#include "crawl/keeper.h"
#include "crawl/task.h"

// Takes a loose task, and records its latest attempt.
Order Order_settle(Keeper *keeper, Task *task);
// Takes a loose task.
Order Order_drop(Task *task);
// The answer comes as HopNews whose token is the task.
Order Order_hop(Task *task);
Order Order_forget_hops(UrlId id);
Order Order_want(HostId host, uint32_t count);
Order Order_yield(HostId host);

// The key is `prefix` and `suffix`.
Order Order_fact(const char *prefix, const char *suffix, const char *value);
Order Order_publish(char *owned_snapshot);
// With `deepens`, pages whose links were never taken are fetched again.
Order Order_rules(Rules *rules, bool deepens);
Order Order_add(const char *clean_url, const char *login);
Order Order_retry(const FailureFilter *filter);
Order Order_exclude(GRegex *pattern);
Order Order_revise(Keeper *keeper, const Record *record, const char *data, uint64_t recipe);
// With `complete`, nothing is queued and a refresh can end.
Order Order_commit(bool complete);
