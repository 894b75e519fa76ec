#include "crawl/schedule/host.h"

Host *Host_new(const char *name, size_t length) {
    Host *host = g_new(Host, 1);
    *host = (Host){
        .name = g_strndup(name, length),
        .rate = -1,
        .watch = {.host = host, .streak = 1, .link.data = &host->watch},
        .hold = HOLD_EMPTY,
        .link.data = host,
    };
    return host;
}

static void clear_proof(Proof *proof) {
    g_free(proof->url);
    g_free(proof->final_url);
}

void Host_free(Host *host) {
    for (size_t i = 0; i < G_N_ELEMENTS(host->gates); i++) {
        g_clear_pointer(&host->gates[i].robots, Robots_free);
        g_clear_pointer(&host->gates[i].failure, Attempt_unref);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(host->proofs); i++)
        clear_proof(&host->proofs[i]);
    g_free(host->watch.lure);
    g_free(host->watch.cause);
    g_free(host->name);
    g_free(host);
}

Gate *Host_gate(Host *host, const char *url) {
    return &host->gates[url[4] == 's'];
}

Micros Host_crawl_delay(const Host *host) {
    Micros delay = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(host->gates); i++) {
        if (host->gates[i].robots)
            delay = MAX(delay, Robots_delay(host->gates[i].robots));
    }
    return delay;
}

bool Host_is_proven(const Host *host) {
    return host->proofs[0].url != NULL;
}

void Host_prove(Host *host, const char *url, const char *final_url, unsigned traits) {
    clear_proof(&host->proofs[1]);
    host->proofs[1] = host->proofs[0];
    host->proofs[0] = (Proof){g_strdup(url), g_strdup(final_url), traits};
}

uint64_t Host_queued(const Host *host) {
    return host->backlog + host->claims;
}
