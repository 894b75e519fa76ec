#include "given.h"

#include <unistd.h>

static const char *refusal(const char *text, size_t length) {
    GError *error = NULL;
    return Given_refusal(Settings_read_job(Given_defaults(), text, length, "a.ini", &error),
                         &error);
}

static const char *missing(const Settings *settings, const char *job) {
    const char *names = Lab_keep(Settings_missing_secrets(settings, job), g_free);
    return names ? names : "";
}

TEST(any_text_comes_back_exactly) {
    static const char *const PIECES[] = {
        " ",    "\t",   "\n",     "\r",     "\\",     "\"",     "'",    "#",  ";",
        "=",    "[",    "]",      "n",      "x",      "41",     "\v",   "\f", "中",
        "\xff", "\xc3", "\uFEFF", "\u2028", "\uFFFD", "\u00A0", "\x7f",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 1, 7); count > 0; count--)
            g_string_append(text, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
        const char *job = Given_saved(GIVEN("each", text->str), true);
        assert_true(g_utf8_validate(job, -1, NULL));
        assert_string_equal(Given_job(job)->each, text->str);
    }
}

TEST(a_job_is_read_however_it_was_saved) {
    const char *clean = "[crawltop]\nexclude = \\d+ #x;\ninsecure = yes\nfield = 名=#a\n";
    const char *typed = "\uFEFF; note\r\n\r\n [Crawltop] \r\n\texclude='\\d+ #x;'  \r"
                        "--Insecure\r\n# note\r\nfield\t=\t\"名=#a\"";
    assert_string_equal(Given_saved(Given_job(typed), false), clean);
    for (const char *const *charset = WORDS("UTF-16LE", "UTF-16BE"); *charset; charset++) {
        size_t length = 0;
        g_autofree char *wide = g_convert(typed, -1, *charset, "UTF-8", NULL, &length, NULL);
        Settings *settings = Given_defaults();
        assert_true(Settings_read_job(settings, wide, length, "a.ini", NULL));
        assert_string_equal(Given_saved(settings, false), clean);
    }
    assert_int_equal(Given_job("# caf\xe9\ndepth = 1")->depth, 1);
}

TEST(a_fault_is_named_by_file_and_line) {
    static const char *const CASES[][2] = {
        {"\r\n\r\ntimeout = soon", "a.ini:3: --timeout 'soon'"},
        {"max_pages = 1", "a.ini:1: unknown option --max_pages; did you mean --max-pages?"},
        {"#\n[other]", "a.ini:2: the only section"},
        {"url = h  # note", "a.ini:1: a comment needs a line of its own"},
        {"each = a\u00A0b", "a.ini:1: this line holds a no-break space"},
        {"depth 2", "a.ini:1: expected NAME = VALUE"},
        {"depth", "a.ini:1: --depth needs a value"},
        {"exclude = \"\\d+\"", "a.ini:1: in double quotes"},
        {"each = .caf\xe9", "a.ini:1: this line is not UTF-8"},
        {"job = b.ini", "a.ini:1: a job file cannot"},
        {"needs = depth", "a.ini:1: needs takes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_contains(refusal(CASES[i][0], strlen(CASES[i][0])), CASES[i][1]);
    assert_contains(refusal("d\0e\0", 4), "a.ini is not a job file");
}

TEST(a_crawl_stores_absolute_paths_and_nothing_of_one_run) {
    const Settings *settings =
        GIVEN("input", "-", "input", "u.txt", "cookie", Lab_write("jar", ""), "output", "-",
              "output", "o.csv", "db", "c.crawl", "retry-failed", NULL, "no-tui", NULL, "log", "l");
    const char *here = Lab_keep(g_get_current_dir(), g_free), *stored = Given_saved(settings, true);
    assert_string_equal(stored, Lab_text("[crawltop]\ninput = -\ninput = %s/u.txt\n"
                                         "cookie = %s/jar\noutput = %s/o.csv\n",
                                         here, here, here));
    assert_string_equal(Given_saved(settings, false),
                        "[crawltop]\ninput = -\ninput = u.txt\ncookie = jar\noutput = -\n"
                        "output = o.csv\nno-tui = yes\nlog = l\n");

    assert_true(Settings_check_files(Given_job(stored), NULL));
    assert_int_equal(unlink("jar"), 0);
    assert_false(Settings_check_files(Given_job(stored), NULL));
}

TEST(secrets_are_neither_stored_nor_shown) {
    static const struct {
        const char *name, *value, *shown, *stored, *needed;
    } CASES[] = {
        {"user", "me:hush", "***", "", "--user"},
        {"cookie", "s=hush", "***", "", "--cookie"},
        {"header", "X-Key: hush", "X-Key: ***", "", "--header X-Key"},
        {"proxy", "me:hu/sh@h:1", "***@h:1", "", "--proxy"},
        {"proxy", "socks5://me:hush@h", "socks5://***@h", "", "--proxy"},
        {"param", "api_key=hush", "api_key=***", "", "--param api_key"},
        {"data", "a=1&user[password]=hush", "***", "", "--data"},
        {"data", "{\"accessToken\" : \"hush\"}", "***", "", "--data"},
        {"data", "form-data; name=\"pw\"\r\n\r\nhush", "***", "", "--data"},
        {"url", "https://me:hu@sh@h/a@b", "https://***@h/a@b", "https://h/a@b", "--user"},
        {"url", "me:hush@h/?u=http://x", "***@h/?u=http://x", "h/?u=http://x", "--user"},
        {"sitemap", "http://hush@h/s", "http://***@h/s", "http://h/s", "--user"},
        {"output", "postgres://me:hush@h/d", "postgres://me:***@h/d", "postgres://me@h/d", ""},
        {"output", "mongodb://me:hu/sh@h:1/d", "mongodb://me:***@h:1/d", "mongodb://me@h:1/d", ""},
        {"output", "postgres://h:1/d?password=hush&user=a@b",
         "postgres://h:1/d?password=***&user=a@b", "postgres://h:1/d?user=a@b", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const char *name = CASES[i].name;
        Settings *settings = GIVEN(name, CASES[i].value);
        const char *job = Given_saved(settings, true);
        assert_null(strstr(job, "hu"));
        assert_string_equal(Given_shown(settings, name), CASES[i].shown);
        assert_string_equal(Given_shown(Given_job(job), name), CASES[i].stored);
        assert_string_equal(missing(Given_job(job), job), CASES[i].needed);
        assert_string_equal(missing(settings, job), "");
        assert_false(Settings_set(settings, name, CASES[i].shown, NULL));
    }
}

TEST(what_is_no_secret_is_kept) {
    static const char *const CASES[][2] = {
        {"header", "Accept-Language: de"},      {"param", "author=token"},
        {"data", "passengers=2&q=password"},    {"proxy", "http://h:1"},
        {"url", "https://h/@me?mail=a:b@c"},    {"output", "postgres://me@h:1/d?sslmode=require"},
        {"output", "/tmp/a:b@c?password=.csv"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const Settings *stored = Given_job(Given_saved(GIVEN(CASES[i][0], CASES[i][1]), true));
        assert_string_equal(Given_shown(stored, CASES[i][0]), CASES[i][1]);
        assert_false(Settings_has_credentials(stored));
    }
    assert_true(Settings_has_credentials(GIVEN("header", "Authorization: x")));
    assert_true(Settings_has_credentials(GIVEN("cookie", Lab_write("jar", ""))));
    assert_false(Settings_has_credentials(GIVEN("proxy", "me:hush@h")));
}

TEST(no_error_echoes_a_secret) {
    for (const char *const *line = WORDS("user = hush", "header = Bearer hush", "header = hush",
                                         "header = \"Accept: a\\nCookie: hush\"", "user: me:hush",
                                         "cookie = \"a=hush\\n\"", "proxy = \"me:hush@h\\n\"",
                                         "cooky = a=hush", "param = token:hush");
         *line; line++)
        assert_null(strstr(refusal(*line, strlen(*line)), "hush"));
    g_autoptr(GError) error = NULL;
    assert_false(Settings_set(Given_defaults(), "cookie", "hush", &error));
    assert_null(strstr(error->message, "hush"));
}

TEST(each_missing_secret_is_named_until_it_is_given_or_waived) {
    const char *job = Given_saved(
        GIVEN("url", "a:b@h", "cookie", "a=b", "header", "X-A: 1", "header", "X-B: 2"), true);
    assert_string_equal(missing(GIVEN("header", "x-b: 3"), job), "--user, --header X-A, --cookie");
    assert_string_equal(
        missing(GIVEN("user", "a:b", "cookie", "", "header", "X-A:", "header", "X-B: 2"), job), "");
}
