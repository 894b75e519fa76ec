// A way to watch and steer a crawl, wherever it runs. Any thread may call it; calls wait for the
// crawl's answer.
#pragma once

#include "monitor/command.h"
#include "monitor/snapshot.h"
#include "store/store.h"

typedef struct Remote Remote;

struct Remote {
    Snapshot *(*snapshot)(Remote *remote, const SnapshotQuery *query, GError **error);
    // On success `*reply` is a new phrase for the user, or NULL. A bad command is ERROR_USAGE.
    bool (*send)(Remote *remote, const Command *command, char **reply, GError **error);
    void (*close)(Remote *remote);
};

// The crawl at `place`, run by other processes. While none runs it, snapshots come from the store,
// as CRAWL_STOPPED or CRAWL_FINISHED, and commands fail with a pointer to `resume`.
Remote *Remote_open(const StorePlace *place, GError **error);

// Answers Remote_open in other processes from `crawl`, on a thread of its own, over a socket that
// only the owner can open. Only for a crawl in a file.
typedef struct ControlServer ControlServer;
ControlServer *ControlServer_start(const StorePlace *place, Remote *crawl, GError **error);
void ControlServer_stop(ControlServer *server);
