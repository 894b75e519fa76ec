#include "monitor/remote.h"

#include "monitor/control.h"
#include "monitor/shared.h"
#include "monitor/snapshot_shape.h"
#include "monitor/stopped.h"

// It keeps nothing open, so crawlers may come and go, and each can leave a single file behind.
typedef struct {
    Remote remote;
    StorePlace place;
} FileRemote;

static Snapshot *take_snapshot(Remote *remote, const SnapshotQuery *query, GError **error) {
    const StorePlace *place = &((FileRemote *)remote)->place;
    g_autofree char *request = Shape_to_json(&QUERY_SHAPE, query);
    g_autofree char *answer = NULL;
    if (!Control_ask(place->path, ASK_SNAPSHOT, request, &answer, error))
        return NULL;
    if (answer)
        return Snapshot_from_json(answer, error);
    g_autoptr(StoreReader) reader = StoreReader_open(place, error);
    return reader ? Stopped_snapshot(reader, query, error) : NULL;
}

static bool send_command(Remote *remote, const Command *command, char **reply, GError **error) {
    const StorePlace *place = &((FileRemote *)remote)->place;
    g_autofree char *request = Command_to_json(command);
    g_autofree char *answer = NULL;
    if (!Control_ask(place->path, ASK_COMMAND, request, &answer, error))
        return false;
    if (!answer)
        return Stopped_refuse(place, error);
    *reply = *answer ? g_steal_pointer(&answer) : NULL;
    return true;
}

static void close_remote(Remote *remote) {
    g_free((char *)((FileRemote *)remote)->place.path);
    g_free(remote);
}

Remote *Remote_open(const StorePlace *place, GError **error) {
    g_autoptr(StoreReader) reader = StoreReader_open(place, error);
    if (!reader)
        return NULL;
    if (StorePlace_is_shared(place))
        return SharedRemote_new(place, g_steal_pointer(&reader));
    FileRemote *file = g_new(FileRemote, 1);
    *file =
        (FileRemote){{take_snapshot, send_command, close_remote}, {g_strdup(place->path), NULL}};
    return &file->remote;
}
