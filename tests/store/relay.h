// A loopback relay to the test's PostgreSQL server that can lose a connection at a chosen moment.
// It lasts until the test ends.
#pragma once

#include <stdbool.h>

typedef struct Relay Relay;

Relay *Relay_start(const char *server_url);
const char *Relay_url(const Relay *relay);
// The `nth` piece of traffic from now, either way, is lost with its connection. 0 is none.
void Relay_cut(Relay *relay, int nth);
// To the server, a client that gets no replies has frozen.
void Relay_hold_replies(Relay *relay, bool hold);
