#include "given.h"
#include "settings/options.h"

static const char *refusal(const char *name, const char *value) {
    Settings *settings = Given_defaults();
    GError *error = NULL;
    const char *message = Given_refusal(Settings_set(settings, name, value, &error), &error);
    assert_string_equal(Given_saved(settings, false), "[crawltop]\n");
    return message;
}

TEST(defaults_are_those_of_the_manual) {
    const Settings *settings = Given_defaults();
    assert_true(settings->depth == SETTING_AUTO && settings->concurrency == SETTING_AUTO &&
                settings->per_host == SETTING_AUTO && settings->rate == SETTING_AUTO);
    assert_true(settings->timeout == 30 * SECOND && settings->retry_wait == SECOND &&
                settings->give_up == 15 * MINUTE && settings->delay == 0);
    assert_true(settings->retries == 3 && settings->max_size == 32 << 20);
    assert_true(settings->scope == SCOPE_HOST && settings->log_level == LOG_INFO);
    assert_false(Settings_is_given(settings, "timeout"));
}

TEST(the_table_is_consistent) {
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        assert_ptr_equal(Option_find(option->name), option);
        assert_ptr_equal(Option_find_letter(option->letter), option->letter ? option : NULL);
        assert_int_equal(option->type == OPTION_FLAG, option->placeholder == NULL);
        assert_true(option == OPTIONS || option[-1].group <= option->group);
        for (const Option *other = OPTIONS; other < option; other++)
            assert_int_not_equal(other->offset, option->offset);
        if (option->initial)
            assert_string_equal(Given_shown(Given_defaults(), option->name), option->initial);
    }
}

TEST(amounts_are_read_and_shown_exactly) {
    static const char *const CASES[][3] = {
        {"timeout", "1.5", "1500ms"},
        {"timeout", " 2 M ", "2m"},
        {"delay", "0.5ms", "0.0005"},
        {"delay", "3600s", "1h"},
        {"max-size", "1.5k", "1536"},
        {"max-size", "2MB", "2M"},
        {"rate", ".25", "0.25"},
        {"rate", "100", "100"},
        {"rate", "0", "0"},
        {"rate", "AUTO", "auto"},
        {"depth", "inf", "inf"},
        {"depth", "0", "0"},
        {"concurrency", "010", "10"},
        {"scope", "Any", "any"},
        {"insecure", "on", "yes"},
        {"max-time", "0.00000001", "0.000001"},
        {"concurrency", "20000", "20000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const char *name = CASES[i][0], *shown = CASES[i][2];
        assert_string_equal(Given_shown(GIVEN(name, CASES[i][1]), name), shown);
        assert_string_equal(Given_shown(GIVEN(name, shown), name), shown);
    }
    assert_int_equal(GIVEN("timeout", "250ms")->timeout, 250 * MILLISECOND);
    assert_int_equal(GIVEN("depth", "inf")->depth, DEPTH_ENDLESS);
}

TEST(a_bad_value_is_refused_by_option_and_value) {
    static const char *const CASES[][2] = {
        {"concurrency", "0"},  {"concurrency", "20001"}, {"concurrency", "1.5"},
        {"concurrency", "-1"}, {"concurrency", "4x"},    {"concurrency", "0x10"},
        {"retries", "auto"},   {"depth", "65000"},       {"max-pages", "99999999999999999999"},
        {"rate", "nan"},       {"rate", "inf"},          {"rate", "1e3"},
        {"rate", "1,5"},       {"rate", "1.2.3"},        {"rate", "."},
        {"timeout", "soon"},   {"timeout", "0"},         {"timeout", "5 days"},
        {"max-size", "9999G"}, {"scope", "world"},       {"insecure", "maybe"},
        {"include", "(a"},     {"request", "GET /"},     {"field", "h1"},
        {"field", "=h1"},      {"field", "price="},      {"param", "q"},
        {"cacert", "absent"},  {"cacert", "."},          {"cookie", "absent.txt"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_contains(refusal(CASES[i][0], CASES[i][1]),
                        Lab_text("--%s '%s': ", CASES[i][0], CASES[i][1]));
    assert_contains(refusal("concurency", "1"), "did you mean --concurrency?");
    assert_null(strchr(refusal("scope", "\x1b[2J"), '\x1b'));
}

TEST(nothing_that_is_sent_holds_a_line_break) {
    for (const char *const *name =
             WORDS("header", "user-agent", "request", "user", "cookie", "proxy");
         *name; name++) {
        assert_contains(refusal(*name, "a:b=c\nX-Evil: 1"), *name);
        assert_contains(refusal(*name, "a:b=c\rX-Evil: 1"), *name);
    }
}

TEST(headers_and_fields_are_replaced_and_removed_by_name) {
    assert_string_equal(
        Given_shown(GIVEN("header", "Accept: a", "header", "DNT: 1", "header", "accept: b"),
                    "header"),
        "accept: b\nDNT: 1");
    assert_int_equal(GIVEN("header", "X-A: 1", "header", "x-a:")->headers->len, 0);
    assert_string_equal(Given_shown(GIVEN("header", "Accept:"), "header"), "Accept:");
    assert_string_equal(Given_shown(GIVEN("field", "a=h1", "field", "ab=h2", "field", "c=h3",
                                          "field", "a:url[]=a[x=y]", "field", "c="),
                                    "field"),
                        "a:url[]=a[x=y]\nab=h2");
}

TEST(an_empty_value_restores_the_default) {
    const Settings *settings = GIVEN("exclude", "a", "exclude", "", "timeout", "1", "timeout", "",
                                     "each", "p", "each", "");
    assert_true(settings->exclude->len == 0 && settings->timeout == 30 * SECOND && !settings->each);
    assert_true(Settings_is_given(settings, "exclude"));
}

TEST(a_body_is_read_from_a_file_as_curl_reads_it) {
    Lab_write("body", "\uFEFF@a=1&\r\nb=2\r\n");
    const Settings *settings = GIVEN("data", "@body");
    assert_string_equal(settings->data, "@a=1&b=2");
    assert_string_equal(Given_job(Given_saved(settings, true))->data, "@a=1&b=2");
    assert_contains(refusal("data", "@/dev/zero"), "larger than");
    assert_contains(refusal("data", Lab_text("@%s", Lab_write_bytes("nul", "a\0b", 3))), "NUL");
}

TEST(newer_options_replace_older_ones) {
    Settings *settings =
        GIVEN("field", "a=h1", "field", "b=h2", "header", "Accept: a", "header", "DNT: 1", "param",
              "p=1", "param", "q=1", "param", "q=2", "rate", "3", "proxy", "h:1", "output", "a.txt",
              "format", "csv", "depth", "2");
    Settings *before = Lab_keep(Settings_copy(settings), (GDestroyNotify)Settings_free);
    const char *saved = Given_saved(settings, false);
    Settings_override(settings,
                      GIVEN("field", "c=p", "header", "From: me", "header", "DNT:", "param", "q=3",
                            "rate", "0.5", "proxy", "", "output", "b.json"));
    assert_string_equal(Given_saved(settings, false),
                        "[crawltop]\nparam = p=1\nparam = q=3\ndepth = 2\nrate = 0.5\n"
                        "header = Accept: a\nheader = From: me\nfield = c=p\noutput = b.json\n");
    assert_string_equal(Given_saved(before, false), saved);
}

TEST(too_many_fields_are_refused) {
    Settings *settings = Given_defaults();
    GError *error = NULL;
    int count = 0;
    while (count < 2000 && Settings_set(settings, "field", Lab_text("f%d=p", count), &error))
        count++;
    assert_int_equal(count, 1000);
    assert_contains(Given_refusal(false, &error), "at most 1000");
}
