// The words of a page, which must not depend on where in a block its markup falls.
#include "page/html/tokenizer.h"
#include "page/html/words.h"
#include "support/lab.h"

static const char *words_of(const char *page) {
    GString *words = g_string_new(NULL);
    // A copy of the exact size lets AddressSanitizer see a read past the end.
    g_autofree char *exact = g_memdup2(page, strlen(page));
    Html_words(exact, strlen(page), words);
    return Lab_keep(g_string_free(words, FALSE), g_free);
}

static void expect(const char *page, const char *wanted) {
    assert_string_equal(words_of(page), wanted);
    for (int shift = 0; shift <= 64; shift++)
        assert_string_equal(words_of(Lab_text("%*s%s%200s", shift, "", page, "")), wanted);
}

TEST(markup_and_white_space_are_left_out) {
    expect("", "");
    expect("<!doctype html><title>A b</title><p class=x>c\n <b>d</b>é &amp;", "Abcdé&amp;");
    expect("a<script>no<p>no</script><style>no</style><!-- no > no -->b", "ab");
    expect("a<template>no<template></template>no</template>b", "ab");
    expect("<a title='1 > 0' alt = \"2 > 1\">a</a>", "a");
    expect("1 < 2 <3 and x = \"4 > 3\"<textarea><b></textarea>", "1<2<3andx=\"4>3\"<b>");
}

static char *words_by_tokens(const char *page) {
    GString *words = g_string_new(NULL);
    Slice source = Tokenizer_start(page, strlen(page));
    for (Token token; Tokenizer_next(&source, false, &token), token.type != TOKEN_EOF;) {
        if (token.type == TOKEN_START && token.tag == TAG_SCRIPT)
            Tokenizer_raw_text(&source, token.tag);
        for (const char *at = token.text.start; token.type == TOKEN_TEXT && at < token.text.end;
             at++)
            g_string_append_len(words, at, *at != ' ');
    }
    return g_string_free(words, FALSE);
}

TEST(skimming_agrees_with_the_tokenizer) {
    static const char *const PIECES[] = {
        "<p>",      "</p>",      "<a href=", "<b ",  "\"",
        "'",        "=",         " ",        ">",    "< ",
        "<!--",     "-->",       "<?",       "word", "averyveryverylongwordofmorethansixteenbytes",
        "<script>", "</script>", "é",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) page = g_string_new(NULL);
        for (int i = 0; i < 120; i++)
            g_string_append(page, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
        g_autofree char *wanted = words_by_tokens(page->str);
        if (!g_str_equal(words_of(page->str), wanted))
            fail_msg("%s\ngave   %s\nwanted %s", page->str, words_of(page->str), wanted);
    }
}
