// Carries items from any thread to the network thread, and wakes it.
#pragma once

#include <glib.h>
#include <pthread.h>
#include <uv.h>

typedef struct {
    pthread_mutex_t lock;
    GPtrArray *posted, *taken;
    uv_async_t *bell; // NULL once the loop is gone
} Mailbox;

void Mailbox_init(Mailbox *mailbox, uv_async_t *bell);
// Stops ringing the bell. Items can still be posted and taken.
void Mailbox_mute(Mailbox *mailbox);
void Mailbox_clear(Mailbox *mailbox);

void Mailbox_post(Mailbox *mailbox, void *item);
// Calls `handle` on each item that has come, in order. For the receiver only.
void Mailbox_deliver(Mailbox *mailbox, GFunc handle, void *context);
