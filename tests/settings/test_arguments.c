#include "given.h"
#include "settings/arguments.h"

#define PARSE(...) parse(WORDS("crawltop", __VA_ARGS__))
#define REFUSAL(...) refusal(WORDS("crawltop", __VA_ARGS__))

static bool try_parsing(Arguments *arguments, const char *const *words, GError **error) {
    return Arguments_parse(arguments, (int)g_strv_length((char **)words), (char **)words, error);
}

static const Arguments *parse(const char *const *words) {
    Arguments *arguments = Lab_keep(g_new0(Arguments, 1), g_free);
    GError *error = NULL;
    if (!try_parsing(arguments, words, &error))
        Lab_fail(__FILE__, __LINE__, "%s", error->message);
    return Lab_keep(arguments, (GDestroyNotify)Arguments_clear);
}

static const char *refusal(const char *const *words) {
    Arguments arguments;
    GError *error = NULL;
    return Given_refusal(try_parsing(&arguments, words, &error), &error);
}

TEST(options_stand_anywhere_in_any_form) {
    const Arguments *arguments = PARSE("-c10", "a.test", "--rate=2", "-kgd", "3", "-o", "-",
                                       "--items=no", "--each", "-x", "--", "--fail");
    assert_int_equal(arguments->verb, VERB_CRAWL);
    assert_string_equal(Given_saved(arguments->settings, false),
                        "[crawltop]\nurl = a.test\nurl = --fail\ngloboff = yes\ndepth = 3\n"
                        "concurrency = 10\nrate = 2\ninsecure = yes\neach = -x\noutput = -\n"
                        "items = no\n");
}

TEST(a_command_takes_its_crawl) {
    const Arguments *arguments = PARSE("-o", "export", "resume", "--retry-failed", "c.crawl");
    assert_int_equal(arguments->verb, VERB_RESUME);
    assert_string_equal(arguments->settings->db, "c.crawl");
    assert_int_equal(PARSE("demo", "-c", "3")->verb, VERB_DEMO);
    assert_int_equal(PARSE("export", "--help")->verb, VERB_HELP);
    assert_int_equal(PARSE("help", "export")->verb, VERB_HELP);
    assert_int_equal(PARSE("-V")->verb, VERB_VERSION);
    assert_int_equal(PARSE("localhost")->verb, VERB_CRAWL);
}

TEST(the_words_of_ctl_may_start_with_a_dash) {
    const Arguments *arguments = PARSE("ctl", "c.crawl", "set", "concurrency", "-2", "--name", "n");
    assert_string_equal(Lab_join_sorted(arguments->words), "-2 concurrency set");
    assert_string_equal(arguments->settings->name, "n");
    assert_string_equal(PARSE("ctl", "c", "set", "proxy", "")->words->pdata[2], "");
}

TEST(cookies_and_bodies_are_joined) {
    const Settings *settings =
        PARSE("h", "-b", "a=1", "-b", "b=2", "--data", "c=3", "--data", "d=4")->settings;
    assert_string_equal(settings->cookie, "a=1; b=2");
    assert_string_equal(settings->data, "c=3&d=4");
    assert_contains(REFUSAL("h", "-b", "a=1", "-b", Lab_write("jar", "")), "not both");
}

TEST(mistakes_are_named_with_what_was_meant) {
    assert_contains(refusal(WORDS("crawltop")), "give a URL");
    assert_contains(REFUSAL("h", "--dpeth", "1"), "did you mean --depth?");
    assert_contains(REFUSAL("h", "--conc=1"), "did you mean --concurrency?");
    assert_contains(REFUSAL("h", "-depth", "1"), "did you mean --depth?");
    assert_contains(REFUSAL("h", "--nosuch"), "unknown option --nosuch; crawltop --help");
    assert_contains(REFUSAL("h", "-kZ"), "unknown option -Z");
    assert_contains(REFUSAL("resmue", "c.crawl"), "did you mean resume?");
    assert_contains(REFUSAL(Lab_write("c.crawl", "")), "put resume");
    assert_contains(REFUSAL("h", "-c"), "--concurrency needs a value");
    assert_contains(REFUSAL("h", "-o", "--items"), "--output needs a value");
    assert_contains(REFUSAL("h", ""), "empty");
    assert_contains(REFUSAL("h", "--cacert", "absent.pem"), "absent.pem");
    assert_contains(REFUSAL("-c", "3", "export", "c"), "export does not take --concurrency");
    assert_contains(REFUSAL("h", "--retry-failed"), "does not take --retry-failed");
    assert_contains(REFUSAL("resume", "c", "--db", "d"), "resume does not take --db");
    assert_contains(REFUSAL("resume"), "too few");
    assert_contains(REFUSAL("ctl", "c"), "too few");
    assert_contains(REFUSAL("open", "a", "b"), "too many");
    assert_contains(REFUSAL("demo", "a"), "too many");
}

TEST(the_command_line_wins_over_a_job) {
    Lab_write("a.ini", "url = h\ndb = a.crawl\nrate = 1\ndepth = 2\nfield = a=p\n");
    const Settings *settings = PARSE("--rate", "5", "--job", "a.ini")->settings;
    assert_true(settings->rate == 5 && settings->depth == 2 && settings->urls->len == 1);
    settings = PARSE("export", "c.crawl", "--job", "a.ini")->settings;
    assert_string_equal(Given_saved(settings, false), "[crawltop]\nfield = a=p\n");
    assert_string_equal(settings->db, "c.crawl");
    assert_contains(REFUSAL("--job", "absent.ini"), "absent.ini");
    assert_contains(REFUSAL("--job", "/dev/zero"), "larger than 16M");
}

TEST(a_saved_job_runs_only_with_its_secrets) {
    Lab_write("a.ini", Given_saved(GIVEN("url", "h", "cookie", "a=b"), false));
    assert_contains(REFUSAL("--job", "a.ini"), "give --cookie again");
    assert_string_equal(PARSE("--job", "a.ini", "-b", "a=c")->settings->cookie, "a=c");
}
