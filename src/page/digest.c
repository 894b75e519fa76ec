#include "page/digest.h"

#include "base/hash.h"
#include "page/html/tokenizer.h"
#include "page/value/visible_text.h"

void Digester_release(Digester *digester) {
    Arena_free(&digester->arena);
    g_free(digester->words);
}

static bool shows_raw_text(Tag tag) {
    return tag == TAG_TITLE || tag == TAG_TEXTAREA || tag == TAG_XMP || tag == TAG_PLAINTEXT;
}

static char *append_text(Digester *digester, char *out, const Token *token,
                         const char *source_end) {
    Slice text = token->text;
    if (token->kind != TEXT_PLAIN) {
        text = Html_unescape(text, token->kind, &digester->arena);
        source_end = text.end;
    }
    return VisibleText_collapse(out, out[-1] != ' ', text, source_end);
}

uint64_t Digester_hash(Digester *digester, const char *html, size_t length) {
    size_t needed = 1 + 3 * length + BYTES; // a NUL can become U+FFFD
    if (needed > digester->capacity) {
        g_free(digester->words);
        digester->words = g_malloc(needed);
        digester->capacity = needed;
    }
    char *out = digester->words;
    *out++ = ' ';

    Slice source = Tokenizer_start(html, length);
    size_t templates = 0; // open ones
    for (Token token; Tokenizer_next(&source, false, &token), token.type != TOKEN_EOF;) {
        if (Tag_is(token.tag, IS_SPECIAL) && out[-1] != ' ')
            *out++ = ' ';
        if (token.tag == TAG_TEMPLATE)
            templates = token.type == TOKEN_START ? templates + 1 : templates - (templates > 0);
        bool shown = token.type == TOKEN_TEXT;
        if (token.type == TOKEN_START && Tag_is(token.tag, IS_RAW) && !token.self_closing) {
            shown = shows_raw_text(token.tag);
            token = Tokenizer_raw_text(&source, token.tag);
        }
        if (shown && !templates)
            out = append_text(digester, out, &token, source.end);
    }
    Arena_reset(&digester->arena);
    return Hash_bytes(digester->words, (size_t)(out - digester->words) - (out[-1] == ' '));
}
