// The compact structures, against plain ones.
#include "support/lab.h"

#include "base/hash.h"
#include "store/ledger/block_queue.h"
#include "store/ledger/url_table.h"
#include "store/link_list.h"

static uint64_t hash_of(uint32_t number) {
    return Hash_bytes(&number, sizeof number);
}

TEST(the_url_table_finds_what_it_holds_as_it_grows) {
    enum { COUNT = 3 * SEGMENT_NODES };
    UrlTable table;
    UrlTable_init(&table);
    for (UrlId id = 1; id <= COUNT; id++) {
        assert_int_equal(UrlTable_find(&table, hash_of(id)), 0);
        UrlTable_edit(&table, UrlTable_append(&table))->hash = hash_of(id);
        UrlTable_index(&table);
        assert_int_equal(UrlTable_find(&table, hash_of((id + 1) / 2)), (id + 1) / 2);
    }
    for (UrlId id = 1; id <= COUNT; id++) {
        assert_int_equal(UrlTable_find(&table, hash_of(id)), id);
        assert_int_equal(UrlTable_find(&table, hash_of(id) ^ 1), 0); // the same slot and tag
    }
    UrlTable_clear(&table);
}

TEST(the_block_queue_gives_the_lowest_first) {
    enum { BLOCKS = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    BlockQueue queue = {0};
    bool held[BLOCKS] = {0};
    for (int round = 0; round < 5000; round++) {
        uint32_t block = (uint32_t)g_rand_int_range(random, 0, BLOCKS), lowest = 0;
        BlockQueue_push(&queue, block);
        held[block] = true;
        while (!held[lowest])
            lowest++;
        assert_true(BlockQueue_lowest(&queue, &block));
        assert_int_equal(block, lowest);
        held[lowest] = g_rand_int_range(random, 0, 3) == 0;
        while (!held[lowest] && BlockQueue_lowest(&queue, &block) && block == lowest)
            BlockQueue_pop(&queue);
    }
    BlockQueue_clear(&queue);
}

TEST(link_lists_and_nodes_have_the_documented_bytes) {
    const UrlId ids[] = {1, 2, 1, 65, UINT32_MAX, UINT32_C(1) << 31, 1};
    uint8_t bytes[G_N_ELEMENTS(ids) * LINK_MAX_BYTES], *end = bytes;
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        end = LinkList_put(end, i ? ids[i - 1] : 0, ids[i]);
    assert_memory_equal(bytes, "\x02\x02\x01\x80\x01", 5);
    LinkList list = LinkList_open(bytes, (size_t)(end - bytes));
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        assert_true(LinkList_next(&list));
        assert_int_equal(list.id, ids[i]);
    }
    assert_false(LinkList_next(&list));

    const char stored[] = "\x01\0\0\0\0\0\0\x02\x03\0\0\0\x04\0\x30\xA8";
    Node node = Node_decode(stored);
    assert_int_equal(node.hash, UINT64_C(0x0200000000000001));
    assert_true(node.host == 3 && node.depth == 4 && node.traits == WORK_TRAITS);
    assert_true(node.state == URL_SETTLED && node.recorded && !node.covering && node.forwards);
    Node_encode(&node, bytes);
    assert_memory_equal(bytes, stored, NODE_BYTES);
}
