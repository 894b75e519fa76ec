// What keys send to the crawl and do to the display, over the scripted crawl of stage/shop.c.
#include "screen.h"

#include "ui/keys.h"

#include <stdio.h>

// Quits, and returns the commands that reached the crawl.
static const char *commands_sent(Screen *screen) {
    Screen_type(screen, "\x03");
    assert_int_equal(Screen_wait_for_end(screen), 0);
    return Lab_exists("commands") ? Lab_read("commands", NULL) : "";
}

// Types keys and waits for what they lead to, so that none depends on how fast the stage is.
static void type_until(Screen *screen, const char *keys, const char *pattern) {
    Screen_type(screen, keys);
    assert_shows(screen, pattern);
}

TEST(steering_the_crawl) {
    Screen *screen = STAGE(STANDARD, "shop");
    Screen_type(screen, "p+=-c12" ENTER "c" ENTER "<>a example.com/new " ENTER "Rr");
    type_until(screen, "jx", "Cancel 1 URL, docs.*all-in-one.html\\? y yes n no");
    Screen_type(screen, "p" ENTER "nkxy");
    assert_string_equal(
        commands_sent(screen),
        "pause\nset|concurrency|+1\nset|concurrency|+1\nset|concurrency|-1\n"
        "set|concurrency|12\nset|rate|15\nset|rate|30\nadd|example.com/new\nretry\nretry\n"
        "cancel|https://shop.example.com/search?q=lamp&page=14\n");
}

TEST(steering_a_host) {
    Screen *screen = STAGE(STANDARD, "shop");
    type_until(screen, "2", "^▌docs.example.com");
    type_until(screen, "j ][<>x", "Drop 874 queued URLs of shop.example.com\\?");
    Screen_type(screen, "y");
    assert_string_equal(
        commands_sent(screen),
        "host|shop.example.com|hold\nhost|shop.example.com|cap|4\nhost|shop.example.com|cap|2\n"
        "host|shop.example.com|rate|10\nhost|shop.example.com|rate|0\nhost|shop.example.com|drop\n");
}

TEST(retrying_and_excluding) {
    Screen *screen = STAGE(STANDARD, "shop");
    type_until(screen, "3", "old/page-12");
    type_until(screen, "rx", "Exclude pattern: \\^https://docs\\\\.example\\\\.com/old/ ");
    type_until(screen, ENTER, "Drop 0 queued URLs and exclude");
    type_until(screen, "yx\x15(" ENTER, "regular expression");
    type_until(screen, "j", "search\\?q=3");
    Screen_type(screen, "r\tjr");
    assert_string_equal(
        commands_sent(screen),
        "retry|http|404|not found\nexclude|^https://docs\\.example\\.com/old/\n"
        "retry|timeout|0|no first byte\nretry|https://shop.example.com/search?q=3\n");
}

TEST(options_are_set_and_secrets_masked) {
    Screen *screen = STAGE(STANDARD, "shop");
    type_until(screen, "o/header" ENTER ENTER "X-Key: hunter2", "Add header: X-Key:•{8} ");
    type_until(screen,
               "\x15"
               "Accept-Language: fr",
               "Add header: Accept-Language: fr");
    type_until(screen,
               ENTER "/\x15"
                     "cookie" ENTER ENTER "id=hunter2",
               "Set cookie: •{10} ");
    type_until(screen, ESC, "x default");
    type_until(screen, "/\x15proxy" ENTER ENTER "http://me:hunter2@here",
               "Set proxy: http://me:•{12} ");
    assert_null(strstr(Screen_output(screen), "hunter"));
    type_until(screen, ESC, "x default");
    Screen_type(screen, "/\x15insecure" ENTER ENTER "/\x15timeout" ENTER ENTER "5s" ENTER "xy");
    assert_string_equal(
        commands_sent(screen),
        "set|header|Accept-Language: fr\nset|insecure|yes\nset|timeout|5s\nset|timeout|\n");
}

TEST(the_playground_keeps_changes_and_removes_fields) {
    Screen *screen = STAGE(STANDARD, "shop");
    type_until(screen, "4", "lamp-39");
    type_until(screen, "jnspan[", "^ Fault ");
    type_until(screen, ENTER "itemprop]", "30 of 40 pages match");
    type_until(screen, "\x0e\x0e", "^▌/p/lamp-36 ");
    type_until(screen, "\x14", "XPath //span\\[@itemprop\\] 0 matches");
    type_until(screen, "\x14" ENTER, "Name of the field:");
    type_until(screen, "sku" ENTER RIGHT "c", "Field price:number \n CSS .price");
    type_until(screen,
               "\x15"
               "b" ENTER "nall[]=span",
               "Field all\\[\\] \n CSS span .*\n.*\n Take text, all");
    type_until(screen, ENTER "x", "Remove the field price");
    Screen_type(screen, "y");
    assert_string_equal(
        commands_sent(screen),
        "set|field|sku=span[itemprop]\nset|field|price:number=b\nset|field|all[]=span\nset|field|price=\n");
}

TEST(filter_sort_zoom_and_panes) {
    Screen *screen = STAGE(WIDE, "shop");
    type_until(screen, "jjj/SHOP.", "In flight 7 /SHOP.");
    assert_shows(screen, "^▌wait 410ms");
    assert_hides(screen, "release-notes");
    type_until(screen, ESC, "release-notes");
    type_until(screen, "S", "^▌DNS 60ms");
    type_until(screen, "s", "SIZE▾.*\n▌download 1.9s");
    type_until(screen, "\tjz", "\\A.*\n.*\n─ Hosts 5 ─+\n");
    assert_hides(screen, "In flight");
    type_until(screen, ENTER, "─ shop.example.com ─");
    type_until(screen, "1\tj" ENTER, "^▌ 4 Timeout");
    assert_shows(screen, "Try Raise timeout");
}

TEST(help_finds_and_runs_an_action) {
    Screen *screen = STAGE(STANDARD, "shop");
    type_until(screen, "?" PAGE_DOWN, "2 of 2");
    type_until(screen, "/slot" ENTER, "^▌ \\+ = one slot more");
    assert_hides(screen, "Live view");
    type_until(screen, "j" ENTER, "In flight");
    type_until(screen, "?/release" ENTER ENTER, "not here; this key is for Hosts");
    assert_string_equal(commands_sent(screen), "set|concurrency|-1\n");
}

TEST(exports_hold_what_is_shown) {
    Screen *screen = STAGE(STANDARD, "shop");
    type_until(screen, "e", "Export all records to: shop.json");
    type_until(screen, ENTER, "Exported 55 records in shop.json");
    type_until(screen, "4/lamp 3" ENTER "e", "Export matching records to: shop-2.json");
    type_until(screen, "shop.json" ENTER, "Replace shop.json\\?");
    type_until(screen, "nesome.csv" ENTER, "Exported 11 records");
    assert_contains(Lab_read("some.csv", NULL), ",Lamp 31,41.5");
    assert_int_equal(cJSON_GetArraySize(Records_read("shop.json")), 55);
    type_until(screen, "eshop.crawl" ENTER, "shop.crawl is in use");
    type_until(screen, "eno/such.json" ENTER, "no/such");
    assert_look(screen, "no/such", "203 235");
    type_until(screen, "3", "old/page-12");
    type_until(screen, "j\t", "search\\?q=3");
    Screen_type(screen, "e" ENTER "q");
    assert_int_equal(Screen_wait_for_end(screen), 0);
    assert_string_equal(Records_paths(Records_read("shop-failed.json")),
                        "/search?q=1 /search?q=2 /search?q=3");
}

TEST(unknown_escape_sequences_are_not_commands) {
    Screen *screen = STAGE(STANDARD, "shop");
    type_until(screen, "2", "^▌docs.example.com");
    type_until(screen, "\x1b[25;9R\x1b[B", "^▌shop.example.com");
    assert_string_equal(commands_sent(screen), "");
}

TEST(pasted_text_is_never_commands) {
    Screen *screen = STAGE(STANDARD, "shop");
    assert_contains(Screen_output(screen), "\x1b[?2004h");
    type_until(screen, "\x1b[200~pRq\x1b[201~a\x1b[200~one\rpRq\x1b[201~", "Add URL: one pRq");
    assert_string_equal(commands_sent(screen), "");
    assert_contains(Screen_output(screen), "\x1b[?2004l");
}

TEST(a_silent_crawl_does_not_stall_the_keys) {
    Screen *screen = SCREEN(({.program = STAGE_PATH}), "silent");
    type_until(screen, "4", "Lamp 40");
    assert_shows(screen, "the crawl does not answer");
    Lab_write("answer", "");
    assert_shows(screen, "RUNNING");
    assert_hides(screen, "does not answer");
}

// Without the keys that quit, suspend or write files, or run those from the help page.
TEST(random_keys_do_no_harm) {
    static const char *const KEYS[] = {
        "1",   "2",       "3",    "4",    "5",    "j",    "k",        "g",        "G",       "s",
        "S",   "/",       "x",    "y",    "n",    "c",    "r",        "f",        "z",       "o",
        "t",   "p",       " ",    "[",    "<",    "中",   "\t",       ENTER,      ENTER,     DOWN,
        RIGHT, PAGE_DOWN, "\x0e", "\x14", "\x15", "\x7f", "\x1b\x0c", "\x1b\x0c", "\x1b\x0c"};
    Screen *screen = STAGE(WIDE, "workers");
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 600; i++)
        Screen_type(screen, KEYS[g_rand_int_range(random, 0, G_N_ELEMENTS(KEYS))]);
    assert_contains(commands_sent(screen), "pause");
    assert_true(Screen_is_restored(screen));
}

TEST(no_key_is_bound_twice_in_a_scope) {
    for (int i = 0; i < BINDING_COUNT; i++) {
        g_auto(GStrv) names = g_strsplit(BINDINGS[i].keys, " ", -1);
        for (char **name = names; *name; name++) {
            Key key = {0};
            g_strlcpy(key.name, *name, sizeof key.name);
            for (int other = 0; other < i; other++)
                assert_false(BINDINGS[other].scope == BINDINGS[i].scope &&
                             Key_is(&key, BINDINGS[other].keys));
        }
    }
}

TEST(the_manual_lists_every_key) {
    g_autoptr(GString) table = g_string_new("| where | keys | action |\n|---|---|---|\n");
    for (int i = 0; i < BINDING_COUNT; i++) {
        bool first = i == 0 || BINDINGS[i].scope != BINDINGS[i - 1].scope;
        g_autoptr(GString) keys = g_string_new(BINDINGS[i].keys);
        g_string_replace(keys, " ", "` `", 0);
        g_string_append_printf(table, "| %s | `%s` | %s |\n",
                               first ? KeyScope_title(BINDINGS[i].scope) : "", keys->str,
                               BINDINGS[i].help);
    }
    g_string_append(table, "\n");
    if (!strstr(Lab_read(MANUAL_PATH, NULL), table->str)) {
        fputs(table->str, stderr);
        fail_msg("docs/dashboard.md should hold the table above");
    }
}
