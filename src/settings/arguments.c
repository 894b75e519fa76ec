#include "settings/arguments.h"

#include "base/error.h"
#include "settings/assign.h"
#include "settings/job.h"
#include "settings/spelling.h"
#include "settings/value.h"

#include <string.h>

typedef struct {
    Arguments *arguments;
    char **next, **end;
    size_t operands; // words that were not options, so far
    bool options_ended;
    GPtrArray *options; // those typed, to be checked once the command is known
} Parser;

static bool is_either(const char *word, const char *letter, const char *name) {
    return strcmp(word, letter) == 0 || strcmp(word, name) == 0;
}

static bool names_an_option(const char *word) {
    return g_str_has_prefix(word, "--") && Option_find(word + 2);
}

// `attached` is the value that came in the same word, or NULL.
static bool take_option(Parser *parser, const Option *option, const char *attached,
                        GError **error) {
    const char *value = attached;
    if (!value && option->type != OPTION_FLAG && parser->next < parser->end &&
        !names_an_option(*parser->next))
        value = *parser->next++;
    g_ptr_array_add(parser->options, (void *)option);
    if (option == Option_find("job") && parser->arguments->settings->job)
        return Error_set(error, ERROR_USAGE, "--job can be given only once");
    return Settings_add(parser->arguments->settings, option, value, error);
}

static bool take_long_option(Parser *parser, const char *word, GError **error) {
    const char *equals = strchr(word, '=');
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    const Option *option = Settings_find_option(name, error);
    return option && take_option(parser, option, equals ? equals + 1 : NULL, error);
}

static bool take_letters(Parser *parser, const char *letters, GError **error) {
    if (Option_find(letters))
        return Error_set(error, ERROR_USAGE, "unknown option -%s; did you mean --%s?", letters,
                         letters);
    for (const char *letter = letters; *letter; letter++) {
        const Option *option = Option_find_letter(*letter);
        if (!option)
            return Spelling_refuse(&(Spelling){.typed = (char[]){*letter, '\0'}}, "option", "-",
                                   error);
        if (option->type != OPTION_FLAG)
            return take_option(parser, option, letter[1] ? letter + 1 : NULL, error);
        if (!take_option(parser, option, NULL, error))
            return false;
    }
    return true;
}

static bool takes_a_crawl(Verb verb) {
    return g_str_has_prefix(VERBS[verb].operands, "CRAWL");
}

// The first operand is a command, a mistyped one, or a URL.
static bool take_verb(Arguments *arguments, const char *word, GError **error) {
    Spelling spelling = {.typed = word};
    for (Verb verb = VERB_RESUME; verb <= VERB_VERSION; verb++) {
        if (strcmp(word, VERBS[verb].name) == 0)
            arguments->verb = verb;
        Spelling_consider(&spelling, VERBS[verb].name);
    }
    if (arguments->verb != VERB_CRAWL)
        return true;
    if (strcmp(word, "crawl") == 0)
        return Error_set(error, ERROR_USAGE, "a crawl needs no command: crawltop URL");
    if (spelling.nearest && !strpbrk(word, ".:/"))
        return Spelling_refuse(&spelling, "command", "", error);
    if (g_str_has_suffix(word, ".crawl") && g_file_test(word, G_FILE_TEST_EXISTS))
        return Value_refuse(error, Option_find("url"), word,
                            "that is a crawl file; put resume, open or export before it");
    return true;
}

static bool take_operand(Parser *parser, const char *word, GError **error) {
    Arguments *arguments = parser->arguments;
    size_t place = parser->operands++;
    if (place == 0 && !take_verb(arguments, word, error))
        return false;
    Verb verb = arguments->verb;
    if (verb != VERB_CRAWL && place == 0)
        return true;
    if (verb == VERB_CTL && place > 1) {
        g_ptr_array_add(arguments->words, g_strdup(word));
        return true;
    }
    if (verb != VERB_CRAWL && (place > 1 || !takes_a_crawl(verb)))
        return Error_set(error, ERROR_USAGE, "too many arguments for crawltop %s %s",
                         VERBS[verb].name, VERBS[verb].operands);
    if (!*word)
        return Error_set(error, ERROR_USAGE, "an argument is empty");
    return Settings_add(arguments->settings, Option_find(verb == VERB_CRAWL ? "url" : "db"), word,
                        error);
}

static bool is_option(const Parser *parser, const char *word) {
    if (parser->options_ended || word[0] != '-' || !word[1])
        return false;
    if (parser->arguments->words->len == 0)
        return true;
    // ctl's own words may start with a dash, as in `set concurrency -2`.
    return is_either(word, "--", "--help") || strcmp(word, "--name") == 0 ||
           g_str_has_prefix(word, "--name=");
}

static bool take_word(Parser *parser, GError **error) {
    const char *word = *parser->next++;
    if (!is_option(parser, word))
        return take_operand(parser, word, error);
    if (strcmp(word, "--") == 0)
        parser->options_ended = true;
    else if (is_either(word, "-h", "--help"))
        parser->arguments->verb = VERB_HELP;
    else if (is_either(word, "-V", "--version"))
        parser->arguments->verb = VERB_VERSION;
    else if (word[1] == '-')
        return take_long_option(parser, word + 2, error);
    else
        return take_letters(parser, word + 1, error);
    return true;
}

static bool check_options(const Parser *parser, GError **error) {
    Verb verb = parser->arguments->verb;
    for (guint i = 0; i < parser->options->len; i++) {
        const Option *option = parser->options->pdata[i];
        if (!Option_is_for(option, verb))
            return Error_set(error, ERROR_USAGE, "%s does not take --%s",
                             verb == VERB_CRAWL ? "a new crawl" : VERBS[verb].name, option->name);
    }
    return true;
}

static bool load_job(Arguments *arguments, GError **error) {
    if (!arguments->settings->job)
        return true;
    g_autoptr(Settings) typed = arguments->settings;
    arguments->settings = Job_load(typed, arguments->verb, error);
    return arguments->settings != NULL;
}

static bool check_operands(const Arguments *arguments, GError **error) {
    const Settings *settings = arguments->settings;
    Verb verb = arguments->verb;
    if (verb == VERB_CRAWL &&
        settings->urls->len + settings->inputs->len + settings->sitemaps->len == 0)
        return Error_set(error, ERROR_USAGE,
                         "give a URL, --input or --sitemap; try crawltop demo or crawltop --help");
    if ((takes_a_crawl(verb) && !settings->db) || (verb == VERB_CTL && !arguments->words->len))
        return Error_set(error, ERROR_USAGE, "too few arguments for crawltop %s %s",
                         VERBS[verb].name, VERBS[verb].operands);
    return true;
}

static bool parse(Parser *parser, GError **error) {
    Arguments *arguments = parser->arguments;
    while (parser->next < parser->end && arguments->verb < VERB_HELP)
        if (!take_word(parser, error))
            return false;
    return arguments->verb >= VERB_HELP ||
           (check_options(parser, error) && load_job(arguments, error) &&
            Settings_check_files(arguments->settings, error) && check_operands(arguments, error));
}

bool Arguments_parse(Arguments *arguments, int count, char **values, GError **error) {
    *arguments = (Arguments){VERB_CRAWL, Settings_new(), g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    Parser parser = {
        .arguments = arguments, .next = values + 1, .end = values + count, .options = options};
    if (parse(&parser, error))
        return true;
    Arguments_clear(arguments);
    return false;
}

void Arguments_clear(Arguments *arguments) {
    g_clear_pointer(&arguments->settings, Settings_free);
    g_clear_pointer(&arguments->words, g_ptr_array_unref);
}
