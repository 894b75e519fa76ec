#include "cli/manual/examples.h"
#include "cli/manual/help.h"
#include "settings/arguments.h"
#include "settings/options.h"
#include "support/process.h"

#define MANUAL BUILD_FOLDER "/src/cli/manual/"

static const char *printed(void (*print)(FILE *out)) {
    FILE *out = fopen("printed", "w");
    print(out);
    assert_int_equal(fclose(out), 0);
    return Lab_read("printed", NULL);
}

// What a program prints, without complaint. The test is skipped if the program is not installed.
static const char *output_of(const char *program, const char *const *arguments) {
    if (!Lab_keep(g_find_program_in_path(program), g_free))
        skip();
    Process *run = assert_exits(Process_start(&(ProcessOptions){.program = program}, arguments), 0);
    assert_string_equal(run->err, "");
    return run->out;
}

static void assert_names_every_option(const char *text) {
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        assert_true(g_regex_match_simple(Lab_text("--%s\\s", option->name), text, 0, 0));
}

TEST(the_docs_are_in_step_with_the_table) {
    if (strcmp(Lab_read(SOURCE_FOLDER "/docs/options.md", NULL),
               Lab_read(MANUAL "options.md", NULL)) != 0)
        fail_msg("docs/options.md is stale: cmake --build " BUILD_FOLDER " --target docs");
}

TEST(help_names_every_option_within_eighty_columns) {
    const char *help = printed(Help_print);
    assert_names_every_option(help);
    g_auto(GStrv) lines = g_strsplit(help, "\n", -1);
    for (char **line = lines; *line; line++)
        if (strlen(*line) > 80)
            fail_msg("too wide: %s", *line);
    assert_contains(printed(Help_print_version), "libcurl ");
}

TEST(the_examples_are_valid_commands) {
    for (const Example *example = EXAMPLES; example->command; example++) {
        const char *first = Lab_text("%.*s", (int)strcspn(example->command, "|"), example->command);
        g_auto(GStrv) words = NULL;
        int count = 0;
        g_auto(Arguments) arguments = {0};
        assert_true(g_shell_parse_argv(first, &count, &words, NULL));
        assert_true(Arguments_parse(&arguments, count, words, NULL));
    }
}

TEST(the_man_page_renders_cleanly) {
    assert_names_every_option(
        output_of("groff", WORDS("-man", "-ww", "-Tascii", "-P-cbou", (MANUAL "crawltop.1"))));
}

static const char *bash_offers(const char *line) {
    const char *script =
        "source $0; read -ra COMP_WORDS <<<$1; "
        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _crawltop; echo -n ${COMPREPLY[*]}";
    return output_of("bash", WORDS("-c", script, (MANUAL "crawltop.bash"), line));
}

TEST(bash_completes_what_each_command_takes) {
    assert_string_equal(bash_offers("crawltop re"), "resume refresh");
    assert_string_equal(bash_offers("crawltop --retr"), "--retries --retry-wait");
    assert_string_equal(bash_offers("crawltop export c --f"), "--field --format --failed");
    assert_string_equal(bash_offers("crawltop --scope d"), "domain");
    assert_string_equal(bash_offers("crawltop ctl c set con"), "concurrency");
}

TEST(zsh_and_fish_read_their_completions) {
    assert_string_equal(output_of("zsh", WORDS("-n", (MANUAL "_crawltop"))), "");
    const char *script = "source $argv[1]; complete -C 'crawltop resume c --retry-f'";
    assert_contains(output_of("fish", WORDS("-N", "-c", script, (MANUAL "crawltop.fish"))),
                    "--retry-failed");
}
