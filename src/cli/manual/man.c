#include "cli/manual/examples.h"
#include "cli/manual/reference.h"
#include "cli/manual/topics.h"

#include <glib.h>

// Prints a request, then text as roff, in which code is bold and can be pasted into a shell.
static void print_text(FILE *out, const char *request, const char *text) {
    static const char *const ESCAPES[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",    ['\''] = "\\(aq", ['~'] = "\\(ti",
        ['^'] = "\\(ha", ['\n'] = "\n\\&", ['\t'] = "",
    };
    fprintf(out, "%s\\&", request);
    bool in_code = false;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '`') {
            in_code = !in_code;
            fputs(in_code ? "\\fB" : "\\fR", out);
        } else if (*at < G_N_ELEMENTS(ESCAPES) && ESCAPES[*at]) {
            fputs(ESCAPES[*at], out);
        } else {
            fputc(*at, out);
        }
    }
    fputc('\n', out);
}

static void print_example(FILE *out, const char *text) {
    print_text(out, ".IP \"\" 4\n.EX\n", text);
    fputs(".EE\n", out);
}

static void print_verbs(FILE *out) {
    fputs(".SH COMMANDS\n", out);
    for (const VerbInfo *verb = VERBS; verb < VERBS + VERB_WORKING_COUNT; verb++) {
        g_autofree char *usage = Topic_verb_usage(verb);
        g_autofree char *meaning = g_strdup_printf("%s. %s", verb->summary, verb->details);
        print_text(out, ".TP\n.B ", usage);
        print_text(out, "", meaning);
    }
}

static void print_options(FILE *out) {
    fputs(".SH OPTIONS\n", out);
    print_text(out, ".TP\n.B ", "-h, --help");
    print_text(out, "", VERBS[VERB_HELP].summary);
    print_text(out, ".TP\n.B ", "-V, --version");
    print_text(out, "", VERBS[VERB_VERSION].summary);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (option == OPTIONS || option->group != option[-1].group)
            fprintf(out, ".SS %s\n", OptionGroup_title(option->group));
        g_autofree char *usage = Topic_option_usage(option);
        g_autofree char *initial = Topic_option_default(option);
        g_autofree char *meaning = Topic_option_meaning(option);
        print_text(out, ".TP\n.B ", usage);
        print_text(out, "", meaning);
        if (initial)
            print_text(out, ".br\nDefault: ", initial);
    }
}

static void print_topic(FILE *out, const Topic *topic) {
    g_autofree char *title = g_ascii_strup(topic->title, -1);
    fprintf(out, ".SH %s\n", title);
    for (const char *const *paragraph = topic->paragraphs; *paragraph; paragraph++) {
        if (**paragraph == '\t')
            print_example(out, *paragraph);
        else
            print_text(out, ".PP\n", *paragraph);
    }
}

void Reference_print_man(FILE *out) {
    fputs(".TH CRAWLTOP 1 \"\" \"crawltop " CRAWLTOP_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
          ".SH NAME\ncrawltop \\- top for a web crawl\n.SH SYNOPSIS\n.nf\n",
          out);
    for (const VerbInfo *verb = VERBS; verb < VERBS + VERB_WORKING_COUNT; verb++) {
        g_autofree char *usage = Topic_verb_usage(verb);
        print_text(out, "", usage);
    }
    print_text(out, ".fi\n.SH DESCRIPTION\n", TOPIC_INTRODUCTION);
    print_text(out, ".PP\n", "Press `?` in the dashboard for its keys.");
    print_verbs(out);
    print_options(out);
    for (const Topic *topic = TOPICS; topic->title; topic++)
        print_topic(out, topic);
    fputs(".SH EXIT STATUS\n", out);
    for (const ExitStatus *row = EXIT_STATUSES; row->status; row++) {
        print_text(out, ".TP\n.B ", row->status);
        print_text(out, "", row->meaning);
    }
    fputs(".SH EXAMPLES\n", out);
    for (const Example *example = EXAMPLES; example->command; example++) {
        print_text(out, ".PP\n", example->purpose);
        print_example(out, example->command);
    }
    print_text(out, ".SH SEE ALSO\n",
               "`curl`(1), and the pages on fields, records, the dashboard and politeness that are "
               "installed in `share/doc/crawltop`.");
}
