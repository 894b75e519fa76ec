#include "crawl/mailbox.h"

void Mailbox_init(Mailbox *mailbox, uv_async_t *bell) {
    *mailbox = (Mailbox){.posted = g_ptr_array_new(), .taken = g_ptr_array_new(), .bell = bell};
    pthread_mutex_init(&mailbox->lock, NULL);
}

void Mailbox_mute(Mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    mailbox->bell = NULL;
    pthread_mutex_unlock(&mailbox->lock);
}

void Mailbox_clear(Mailbox *mailbox) {
    g_ptr_array_unref(mailbox->posted);
    g_ptr_array_unref(mailbox->taken);
    pthread_mutex_destroy(&mailbox->lock);
}

void Mailbox_post(Mailbox *mailbox, void *item) {
    pthread_mutex_lock(&mailbox->lock);
    g_ptr_array_add(mailbox->posted, item);
    if (mailbox->posted->len == 1 && mailbox->bell)
        uv_async_send(mailbox->bell);
    pthread_mutex_unlock(&mailbox->lock);
}

void Mailbox_deliver(Mailbox *mailbox, GFunc handle, void *context) {
    pthread_mutex_lock(&mailbox->lock);
    GPtrArray *items = mailbox->posted;
    mailbox->posted = mailbox->taken;
    mailbox->taken = items;
    pthread_mutex_unlock(&mailbox->lock);
    g_ptr_array_foreach(items, handle, context);
    g_ptr_array_set_size(items, 0);
}
