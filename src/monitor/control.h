// The control socket's address and protocol, for its two ends. Any thread.
//
// The socket is in Linux's abstract namespace, named after the crawl file's device and inode: any
// path to the file finds it, and it goes with the process, however that ends. Such a socket has no
// mode, so each end checks who the other is.
//
// A connection carries one exchange. Each side sends a kind byte and text, then shuts its half.
#pragma once

#include "monitor/remote.h"

#include <sys/socket.h>
#include <sys/un.h>

enum {
    ASK_SNAPSHOT = 'S',   // a SnapshotQuery in JSON
    ASK_COMMAND = 'C',    // Command_to_json
    ANSWER_DONE = '+',    // Snapshot_to_json, or the command's reply
    ANSWER_REFUSED = '?', // the message of an ERROR_USAGE
    ANSWER_FAILED = '!',  // any other error's
};

enum { CONTROL_LONGEST_REQUEST = 4 << 20, CONTROL_PATIENCE_SECONDS = 5 };

typedef struct {
    struct sockaddr_un socket;
    socklen_t length;
    uid_t owner; // of the crawl file
} ControlAddress;

bool ControlAddress_find(ControlAddress *address, const char *crawl_path, GError **error);

// The user at the other end of a connection, or (uid_t)-1.
uid_t Control_peer(int connection);

// Sends a request to the crawler of a file. `*answer` gets a new string, or NULL if no crawler is
// running it. A crawler that does not answer in time is ERROR_AWAY.
bool Control_ask(const char *crawl_path, char kind, const char *text, char **answer,
                 GError **error);
