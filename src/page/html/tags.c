#include "page/html/tags.h"

#include <pthread.h>

#define TAG_INFO(constant, name, traits) {name, sizeof(name) - 1, traits},
const TagInfo tag_infos[TAG_COUNT] = {{"", 0, 0}, TAGS(TAG_INFO)};

uint8_t tag_slots[1 << TAG_SLOT_BITS];

static void fill_slots(void) {
    for (int tag = TAG_OTHER + 1; tag < TAG_COUNT; tag++) {
        const char *name = tag_infos[tag].name;
        size_t slot = Bytes_hash(Bytes_load(name, name + BYTES), TAG_SLOT_BITS);
        while (tag_slots[slot])
            slot = (slot + 1) % sizeof tag_slots;
        tag_slots[slot] = (uint8_t)tag;
    }
}

void Tags_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_slots);
}
