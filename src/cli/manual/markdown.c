#include "cli/manual/reference.h"
#include "cli/manual/topics.h"

#include <glib.h>

static void print_cell(FILE *out, const char *quote, const char *text) {
    g_autoptr(GString) cell = g_string_new(text);
    g_string_replace(cell, "|", "\\|", 0);
    fprintf(out, "| %s%s%s ", quote, cell->str, quote);
}

static void print_verbs(FILE *out) {
    fputs("\n## Commands\n\n| command | what it does |\n|---|---|\n", out);
    for (const VerbInfo *verb = VERBS; verb < VERBS + VERB_WORKING_COUNT; verb++) {
        g_autofree char *usage = Topic_verb_usage(verb);
        print_cell(out, "`", usage);
        fprintf(out, "| %s. %s |\n", verb->summary, verb->details);
    }
}

static void print_group(FILE *out, OptionGroup group) {
    fprintf(out, "\n## %s\n\n| option | default | meaning |\n|---|---|---|\n",
            OptionGroup_title(group));
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (option->group != group)
            continue;
        g_autofree char *usage = Topic_option_usage(option);
        g_autofree char *initial = Topic_option_default(option);
        g_autofree char *meaning = Topic_option_meaning(option);
        print_cell(out, "`", usage);
        print_cell(out, "", initial);
        print_cell(out, "", meaning);
        fputs("|\n", out);
    }
}

static void print_topic(FILE *out, const Topic *topic) {
    fprintf(out, "\n## %s\n", topic->title);
    for (const char *const *paragraph = topic->paragraphs; *paragraph; paragraph++) {
        g_autoptr(GString) text = g_string_new(*paragraph);
        bool is_example = g_string_replace(text, "\t", "", 0) > 0;
        fprintf(out, is_example ? "\n```ini\n%s\n```\n" : "\n%s\n", text->str);
    }
}

void Reference_print_markdown(FILE *out) {
    fputs("<!-- Made from src/settings/options.c by: cmake --build build --target docs -->\n"
          "# Commands and options\n",
          out);
    print_verbs(out);
    for (OptionGroup group = 0; group < GROUP_COUNT; group++)
        print_group(out, group);
    for (const Topic *topic = TOPICS; topic->title; topic++)
        print_topic(out, topic);
    fputs("\n## Exit status\n\n| status | meaning |\n|---|---|\n", out);
    for (const ExitStatus *row = EXIT_STATUSES; row->status; row++)
        fprintf(out, "| %s | %s |\n", row->status, row->meaning);
}
