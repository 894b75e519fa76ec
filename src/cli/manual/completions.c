#include "cli/manual/reference.h"
#include "settings/options.h"

#include <glib.h>

#define CTL_WORDS "status pause resume set retry add cancel exclude host stop"

static bool takes_a_file(const Option *option) {
    return option->type == OPTION_PATH || option->type == OPTION_CERTIFICATES ||
           option->type == OPTION_PLACE || option->type == OPTION_COOKIE;
}

// Each prints words, with a space after every one.

static void print_choices(FILE *out, const Option *option) {
    for (const char *const *choice = option->choices; *choice; choice++)
        fprintf(out, "%s ", *choice);
}

static void print_verb_names(FILE *out) {
    for (size_t verb = VERB_RESUME; verb < VERB_WORKING_COUNT; verb++)
        fprintf(out, "%s ", VERBS[verb].name);
}

static void print_live_names(FILE *out) {
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (Option_is(option, TRAIT_LIVE))
            fprintf(out, "%s ", option->name);
}

// The branches of a `case` on the command, in which a new crawl, which has no word, comes last.
static void print_verb_cases(FILE *out, const char *opening, const char *closing,
                             void (*print_option)(FILE *out, const Option *option)) {
    for (size_t verb = VERB_WORKING_COUNT; verb-- > 0;) {
        fprintf(out, "    %s) %s", VERBS[verb].name ? VERBS[verb].name : "*", opening);
        for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
            if (Option_is_for(option, (Verb)verb))
                print_option(out, option);
        fprintf(out, "%s ;;\n", closing);
    }
}

static void print_bash_option(FILE *out, const Option *option) {
    fprintf(out, " --%s", option->name);
}

static void print_bash_value(FILE *out, const Option *option) {
    fprintf(out, "    --%s", option->name);
    if (option->letter)
        fprintf(out, " | -%c", option->letter);
    fputs(") ", out);
    if (takes_a_file(option))
        fputs("compopt -o default; ", out);
    if (option->choices) {
        fputs("_crawltop_offer '", out);
        print_choices(out, option);
        fputs("'; ", out);
    }
    fputs("return ;;\n", out);
}

void Reference_print_bash(FILE *out) {
    fputs("# shellcheck shell=bash\n"
          "_crawltop_offer() {\n"
          "  mapfile -t COMPREPLY < <(compgen -W \"$1\" -- \"$current\")\n}\n\n"
          "_crawltop() {\n"
          "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "  local verb=${COMP_WORDS[1]} options\n"
          "  [[ $current == = ]] && current=\n"
          "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "  COMPREPLY=()\n"
          "  case $previous in\n",
          out);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (option->placeholder)
            print_bash_value(out, option);
    fputs("  esac\n  case $verb in\n", out);
    print_verb_cases(out, "options='--help --version", "'", print_bash_option);
    fputs("  esac\n"
          "  if [[ $current == -* ]]; then\n    _crawltop_offer \"$options\"\n"
          "  elif ((COMP_CWORD == 1)); then\n    _crawltop_offer '",
          out);
    print_verb_names(out);
    fputs("'\n  elif [[ $verb == ctl && $COMP_CWORD == 3 ]]; then\n"
          "    _crawltop_offer '" CTL_WORDS "'\n"
          "  elif [[ $verb == ctl && $previous == set ]]; then\n    _crawltop_offer '",
          out);
    print_live_names(out);
    fputs("'\n  else\n    compopt -o default\n  fi\n}\n\ncomplete -F _crawltop crawltop\n", out);
}

static void print_zsh_form(FILE *out, const Option *option, const char *name, const char *joint) {
    g_autoptr(GString) summary = g_string_new(option->summary);
    g_string_replace(summary, ":", "\\:", 0);
    g_string_replace(summary, "'", "'\\''", 0);
    fprintf(out, "\n      '%s%s%s[%s]", Option_is(option, TRAIT_REPEATABLE) ? "*" : "", name,
            option->placeholder ? joint : "", summary->str);
    if (option->choices) {
        fputs(":value:(", out);
        print_choices(out, option);
        fputc(')', out);
    } else if (option->placeholder) {
        fputs(takes_a_file(option) ? ":file:_files" : ":value: ", out);
    }
    fputc('\'', out);
}

static void print_zsh_option(FILE *out, const Option *option) {
    g_autofree char *name = g_strconcat("--", option->name, NULL);
    print_zsh_form(out, option, name, "=");
    if (option->letter)
        print_zsh_form(out, option, (char[]){'-', option->letter, '\0'}, "+");
}

void Reference_print_zsh(FILE *out) {
    fputs("#compdef crawltop\n\nlocal -a specs\ncase $words[2] in\n", out);
    print_verb_cases(out, "specs=(", ")", print_zsh_option);
    fputs("esac\nif [[ $words[2] == ctl ]]; then\n  specs+=('3:command:(" CTL_WORDS ")')\n"
          "  [[ $words[4] == set ]] && specs+=('4:option:(",
          out);
    print_live_names(out);
    fputs(")')\nfi\n_arguments -s -S $specs --help --version '1:command or URL:((", out);
    for (size_t verb = VERB_RESUME; verb < VERB_WORKING_COUNT; verb++) {
        g_autoptr(GString) summary = g_string_new(VERBS[verb].summary);
        g_string_replace(summary, "'", "'\\''", 0);
        fprintf(out, "%s\\:\"%s\" ", VERBS[verb].name, summary->str);
    }
    fputs("))' '*:crawl:_files -g \"*.crawl\"'\n", out);
}

// An option is offered unless a command that does not take it was typed.
static void print_fish_condition(FILE *out, const Option *option) {
    bool is_general = Option_is_for(option, VERB_CRAWL);
    g_autoptr(GString) verbs = g_string_new(NULL);
    for (size_t verb = VERB_RESUME; verb < VERB_WORKING_COUNT; verb++)
        if (Option_is_for(option, (Verb)verb) != is_general)
            g_string_append_printf(verbs, " %s", VERBS[verb].name);
    if (verbs->len > 0)
        fprintf(out, " -n '%s__fish_seen_subcommand_from%s'", is_general ? "not " : "", verbs->str);
}

static void print_fish_summary(FILE *out, const char *summary) {
    g_autofree char *quoted = g_shell_quote(summary);
    fprintf(out, " -d %s\n", quoted);
}

void Reference_print_fish(FILE *out) {
    for (size_t verb = VERB_RESUME; verb < VERB_COUNT; verb++) {
        fprintf(out, "complete -c crawltop %s %s",
                verb < VERB_WORKING_COUNT ? "-n __fish_use_subcommand -f -a" : "-l",
                VERBS[verb].name);
        print_fish_summary(out, VERBS[verb].summary);
    }
    fputs("complete -c crawltop -n '__fish_seen_subcommand_from ctl; and __fish_is_nth_token 3' "
          "-f -a '" CTL_WORDS "'\n"
          "complete -c crawltop -n '__fish_seen_subcommand_from set; and __fish_is_nth_token 4' "
          "-f -a '",
          out);
    print_live_names(out);
    fputs("'\n", out);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        fprintf(out, "complete -c crawltop -l %s", option->name);
        if (option->letter)
            fprintf(out, " -s %c", option->letter);
        print_fish_condition(out, option);
        if (option->placeholder)
            fputs(takes_a_file(option) ? " -r -F" : " -x", out);
        if (option->choices) {
            fputs(" -a '", out);
            print_choices(out, option);
            fputc('\'', out);
        }
        print_fish_summary(out, option->summary);
    }
}
