#include "cli/manual/topics.h"

#include "settings/scalar.h"

#define PARAGRAPHS(...) ((const char *const[]){__VA_ARGS__, NULL})

const char TOPIC_INTRODUCTION[] =
    "crawltop fetches URLs concurrently, extracts what you ask for and shows every request live, "
    "while you change limits, pause and retry. The whole crawl lives in one SQLite file, so "
    "nothing is lost when the process dies, and a wrong selector is mended without downloading "
    "anything again. It runs no JavaScript.";

const Topic TOPICS[] = {
    {"Values",
     PARAGRAPHS(
         "Options may stand anywhere, as `-c 10`, `-c10`, `--concurrency 10` or "
         "`--concurrency=10`, and `--` ends them. A duration takes `ms`, `s`, `m` or `h`, and a "
         "bare number is seconds. A size takes `K`, `M` or `G`, which are powers of 1024.",
         "An empty value restores the default, and `=no` turns a flag off: `crawltop resume "
         "shop.crawl --proxy '' --insecure=no`. On `resume`, a repeatable option replaces all its "
         "stored values, except that headers and parameters are replaced one by one, by name. "
         "There may be up to 1,000 each of fields, headers and parameters.",
         "An option marked live can be changed while the crawl runs, with `o` in the dashboard or "
         "with `crawltop ctl CRAWL set OPTION VALUE`.")},
    {"Job files",
     PARAGRAPHS(
         "`--job FILE` reads options under their long names, a line each. Repeat a line to repeat "
         "an option. The command line wins, and options that a command does not take are passed "
         "over, so one file serves both a crawl and `export`.",
         "\t[crawltop]\n\turl = https://shop.example\n\tfollow = a.next\n\tdetail = .product a\n"
         "\t# Values need no quotes or escapes.\n\texclude = \\.(pdf|zip)$\n\tfield = name=h1\n"
         "\tfield = price:number=#price\n\titems = yes\n\toutput = products.csv",
         "A comment is a whole line that starts with `#` or `;`. Single quotes keep ` # ` in a "
         "value, and its outer spaces. Double quotes also take `\\n`, `\\r`, `\\t`, `\\xNN`, "
         "`\\\"` and `\\\\`. Paths are relative to the working directory. The file is UTF-8, or "
         "UTF-16 with a byte order mark, and at most 16M.")},
    {"Secrets",
     PARAGRAPHS(
         "These are never stored, logged or shown: `--user`; `--cookie` as text; the value of any "
         "header but well-known plain ones, such as `Accept-Language`; the login in a URL or a "
         "proxy; a database's password; and `--data` or `--param` with a key such as `password`, "
         "`token` or `api_key`.",
         "A crawl file or a saved job only names what was left out, in lines such as `needs = "
         "cookie`. `resume`, `refresh` and `--job` refuse to start until those options are given "
         "again; an empty value goes on without one. `--user` stands in for a URL's login. A "
         "PostgreSQL password can also come from `PGPASSWORD` or `~/.pgpass`.",
         "Other users of a machine can read its command lines. To keep a secret from them, write "
         "it in a job file that only you can read.")},
    {NULL, NULL},
};

const ExitStatus EXIT_STATUSES[] = {
    {"0", "The crawl ended, or reached `--max-pages` or `--max-time`."},
    {"1",
     "crawltop could not go on: a full disk, a lost database, a closed stdout, or `--give-up`. "
     "What was stored is kept, and can be resumed."},
    {"2", "Wrong usage, a bad selector, unreadable input or unwritable output. Nothing was "
          "requested."},
    {"3", "Every URL failed or was skipped; or, with `--fail`, any failed."},
    {"130", "Stopped before the end by `q`, Ctrl-C or `ctl stop`. Outputs hold what was done."},
    {"143", "Stopped likewise by SIGTERM."},
    {"129", "Stopped likewise because the terminal was closed."},
    {NULL, NULL},
};

char *Topic_verb_usage(const VerbInfo *verb) {
    return verb->name ? g_strdup_printf("crawltop %s %s", verb->name, verb->operands)
                      : g_strdup_printf("crawltop %s", verb->operands);
}

char *Topic_option_usage(const Option *option) {
    char letter[] = {'-', option->letter, ',', ' ', '\0'};
    return g_strconcat(option->letter ? letter : "", "--", option->name,
                       option->placeholder ? " " : NULL, option->placeholder, NULL);
}

// Only where it would not be guessed: most options are for all the commands that crawl.
static void append_verbs(GString *text, const Option *option) {
    if (Option_is_for(option, VERB_CRAWL) && !Option_is_for(option, VERB_RESUME))
        g_string_append(text, " Only for a new crawl.");
    const char *joint = " Also for";
    for (Verb verb = VERB_EXPORT; verb <= VERB_CTL; verb++) {
        if (Option_is_for(option, verb)) {
            g_string_append_printf(text, "%s `%s`", joint, VERBS[verb].name);
            joint = ",";
        }
    }
    if (*joint == ',')
        g_string_append_c(text, '.');
}

char *Topic_option_meaning(const Option *option) {
    GString *text = g_string_new(option->summary);
    g_string_append_c(text, '.');
    if (option->details)
        g_string_append_printf(text, " %s", option->details);
    if (option->type != OPTION_FLAG && !Option_holds_text(option)) {
        g_autofree char *range = Scalar_describe(option);
        g_string_append_printf(text, " Takes %s.", range);
    }
    append_verbs(text, option);
    if (Option_is(option, TRAIT_REPEATABLE))
        g_string_append(text, " Repeatable.");
    if (Option_is(option, TRAIT_LIVE))
        g_string_append(text, " Live.");
    if (Option_is(option, TRAIT_ONE_RUN))
        g_string_append(text, " Not stored.");
    return g_string_free(text, FALSE);
}

char *Topic_option_default(const Option *option) {
    if (option->automatic)
        return g_strdup(option->automatic);
    if (option->initial)
        return g_strdup_printf("`%s`", option->initial);
    return option->most ? g_strdup("`0`") : NULL;
}
