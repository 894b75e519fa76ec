// Outside comments and raw text, the data state follows every ">" that is not in a quoted value.
// So it is enough to watch for what is sought, and for any ">" that might be quoted. A false alarm
// only makes the tokenizer read a tag that it need not have.
#include "page/html/skim.h"

#include "page/html/marks.h"

// Of an opening shorter than three bytes, any third byte will do.
static void add_opening(Sought *sought, const char *opening) {
    sought->third[opening[0] & LOW_BITS][opening[1] & LOW_BITS] |=
        opening[2] ? 1U << (opening[2] & LOW_BITS) : UINT32_MAX;
}

void Sought_add(Sought *sought, unsigned start_traits, unsigned end_traits) {
    add_opening(sought, "!--");
    for (Tag tag = TAG_OTHER + 1; tag < TAG_COUNT; tag++) {
        for (const char *after = " \t\n\f\r/>"; *after; after++) {
            char end_tag[BYTES + 2] = "/";
            *stpcpy(end_tag + 1, tag_infos[tag].name) = *after;
            if (Tag_is(tag, start_traits))
                add_opening(sought, end_tag + 1);
            if (Tag_is(tag, end_traits))
                add_opening(sought, end_tag);
        }
    }
}

const char *Html_skim(Slice source, const Sought *sought) {
    const char *in_data = source.start;
    Quoting quoting = {0};
    for (const char *at = source.start; source.end - at >= BLOCK + OPENING; at += BLOCK) {
        Marks marks = marks_at(at);
        uint64_t alarms = alarms_in(at, &marks, sought, &quoting);
        uint64_t passed = marks.closes & (alarms - 1) & ~alarms;
        if (passed)
            in_data = at + BLOCK - __builtin_clzll(passed);
        if (alarms)
            break;
    }
    return in_data;
}
