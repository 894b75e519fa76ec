// A crawl takes this from every page, so it builds no tree, and skims as the scan does.
#include "page/html/words.h"

#include "page/html/marks.h"
#include "page/html/tokenizer.h"

#include <pthread.h>

static Sought sought;

static void fill_sought(void) {
    Sought_add(&sought, IS_RAW | IS_CONTEXT, IS_CONTEXT);
}

// Marks where a "<" would be more than text, by the byte that follows.
ALWAYS_INLINE uint64_t real_opens(const char *at) {
    uint64_t opens = 0;
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK; i += BYTES) {
        Bytes next = Bytes_load(at + i + 1, at + BLOCK + 1);
        Matches follows =
            ((Bytes)((next | 0x20) - 'a') < 26) | (next == '/') | (next == '!') | (next == '?');
        opens |= (uint64_t)Matches_bits(follows) << i;
    }
    return opens;
}

// Copies each run of marked bytes. It reads and writes up to a block too many.
ALWAYS_INLINE char *copy_marked(const char *at, uint64_t marked, char *out) {
    uint64_t firsts = marked & ~(marked << 1), lasts = marked & ~(marked >> 1);
    for (; firsts; firsts &= firsts - 1, lasts &= lasts - 1) {
        int first = __builtin_ctzll(firsts), length = __builtin_ctzll(lasts) - first + 1;
        if (G_LIKELY(length <= BYTES))
            memcpy(out, at + first, BYTES);
        else
            memcpy(out, at + first, BLOCK);
        out += length;
    }
    return out;
}

// Copies text from the data state on, and moves the source to where the tokenizer is needed.
static char *skim_words(Slice *source, char *out) {
    const char *at = source->start, *tag_start = at;
    Quoting quoting = {0};
    uint64_t in_tag = 0;
    for (; source->end - at >= 2 * BLOCK; at += BLOCK) {
        Marks marks = marks_at(at);
        marks.opens &= real_opens(at);
        // As in next_stops, the carry runs from each "<" to the next ">".
        uint64_t sum, continued = in_tag;
        in_tag = __builtin_add_overflow(~marks.closes, marks.opens | continued, &sum);
        uint64_t tags = (sum ^ ~marks.closes) | marks.opens | continued;
        uint64_t starts = tags & ~((tags & ~marks.closes) << 1 | continued);

        uint64_t alarms = alarms_in(at, &marks, &sought, &quoting) & tags;
        uint64_t reached = alarms ^ (alarms - 1);
        if (starts & reached)
            tag_start = at + BLOCK - 1 - __builtin_clzll(starts & reached);
        out = copy_marked(at, ~tags & ~marks.spaces & reached, out);
        if (alarms) {
            in_tag = 1;
            break;
        }
    }
    source->start = in_tag ? tag_start : at;
    return out;
}

static char *copy_words(Slice text, char *out) {
    for (const char *at = text.start; at < text.end; at++) {
        *out = *at;
        out += (unsigned char)*at > ' ';
    }
    return out;
}

void Html_words(const char *text, size_t length, GString *words) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_sought);
    g_string_set_size(words, length + BLOCK);
    char *out = words->str, *before_template = NULL;
    size_t templates = 0;
    Slice source = Tokenizer_start(text, length);
    for (Token token = {.type = TOKEN_TEXT}; token.type != TOKEN_EOF;) {
        out = skim_words(&source, out);
        Tokenizer_next(&source, false, &token);
        if (token.type == TOKEN_TEXT) {
            out = copy_words(token.text, out);
        } else if (token.type == TOKEN_START && Tag_is(token.tag, IS_RAW)) {
            Token raw = Tokenizer_raw_text(&source, token.tag);
            if (token.tag != TAG_SCRIPT && token.tag != TAG_STYLE)
                out = copy_words(raw.text, out);
        } else if (token.type == TOKEN_START && token.tag == TAG_TEMPLATE && templates++ == 0) {
            before_template = out;
        } else if (token.type == TOKEN_END && token.tag == TAG_TEMPLATE && templates > 0 &&
                   --templates == 0) {
            out = before_template;
        }
    }
    g_string_truncate(words, (size_t)(out - words->str));
}
