#include "crawl/engine/state.h"

#include "crawl/facts.h"

static Host *host_named(Engine *engine, const char *name) {
    return Scheduler_host(&engine->scheduler, name, strlen(name));
}

void Memory_save_proof(Host *host, void *data) {
    const Engine *engine = data;
    const Proof *proof = &host->proofs[0];
    g_autofree char *traits = g_strdup_printf("%u", proof->traits);
    g_autofree char *value = g_strjoin(" ", traits, proof->url, proof->final_url, NULL);
    Keeper_order(engine->keeper, Order_fact(FACT_PROOF, host->name, value));
}

static void recall_proof(Engine *engine, Host *host, const char *value) {
    g_auto(GStrv) words = g_strsplit(value, " ", 3);
    if (g_strv_length(words) < 2 || !g_str_has_prefix(words[1], "http"))
        return;
    Host_prove(host, words[1], words[2], (unsigned)g_ascii_strtoull(words[0], NULL, 10));
    Judge_remember(&engine->judge, host);
}

void Memory_save_host(Engine *engine, const Host *host) {
    char rate[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *value =
        g_strdup_printf("%u %s", host->cap, g_ascii_dtostr(rate, sizeof rate, host->rate));
    Keeper_order(engine->keeper, Order_fact(FACT_HOST, host->name, value));
}

static void recall_host(Host *host, const char *value) {
    char *rest;
    host->cap = (uint32_t)g_ascii_strtoull(value, &rest, 10);
    host->rate = g_ascii_strtod(rest, NULL);
}

void Memory_note_move(Engine *engine, const Host *from) {
    if (g_hash_table_add(engine->moved, g_strdup(from->name)))
        Keeper_order(engine->keeper, Order_fact(FACT_MOVED, from->name, "yes"));
}

void Memory_recall(Engine *engine, const char *key, const char *value) {
    const char *proven = Fact_suffix(key, FACT_PROOF);
    const char *limited = Fact_suffix(key, FACT_HOST);
    const char *moved = Fact_suffix(key, FACT_MOVED);
    if (proven)
        recall_proof(engine, host_named(engine, proven), value);
    if (limited)
        recall_host(host_named(engine, limited), value);
    if (moved)
        g_hash_table_add(engine->moved, g_strdup(moved));
    engine->refreshed |= g_str_equal(key, FACT_DIGESTED);
    Scope_learn(engine->scope, key, value);
    Matches_learn(engine->matches, key);
}
