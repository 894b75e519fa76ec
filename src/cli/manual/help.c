#include "cli/manual/help.h"

#include "cli/manual/examples.h"
#include "cli/manual/topics.h"

#include <cJSON.h>
#include <curl/curl.h>
#include <curses.h>
#include <glib.h>
#include <libpsl.h>
#include <libxml/xmlversion.h>
#include <microhttpd.h>
#include <sqlite3.h>
#include <string.h>
#include <unicode/uvernum.h>
#include <uv.h>
#include <zlib.h>
#include <zstd.h>

enum { PAGE_WIDTH = 80, VERB_WIDTH = 33, OPTION_WIDTH = 26 };

static void print_verbs(FILE *out) {
    for (size_t i = 0; i < VERB_WORKING_COUNT; i++) {
        const VerbInfo *verb = &VERBS[i];
        g_autofree char *usage = Topic_verb_usage(verb);
        fprintf(out, "  %-*s %s\n", VERB_WIDTH, usage, verb->summary);
    }
}

static void print_option(FILE *out, const Option *option) {
    g_autofree char *usage = Topic_option_usage(option);
    int indent = option->letter ? 0 : (int)strlen("-x, ");
    fprintf(out, "  %*s%-*s %s", indent, "", OPTION_WIDTH - indent, usage, option->summary);
    if (option->initial && !option->automatic)
        fprintf(out, " (%s)", option->initial);
    fputc('\n', out);
}

static void print_advanced_names(FILE *out, OptionGroup group) {
    int column = 0;
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (option->group != group || !Option_is(option, TRAIT_ADVANCED))
            continue;
        if (column + 3 + (int)strlen(option->name) > PAGE_WIDTH)
            column = fprintf(out, "\n%10s", "") - 1;
        else if (column == 0)
            column = fprintf(out, "%10s", "also");
        column += fprintf(out, " --%s", option->name);
    }
    if (column > 0)
        fputc('\n', out);
}

void Help_print(FILE *out) {
    fputs("crawltop: top for a web crawl\n\n", out);
    print_verbs(out);
    for (OptionGroup group = 0; group < GROUP_COUNT; group++) {
        fprintf(out, "\n%s:\n", OptionGroup_title(group));
        for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
            if (option->group == group && !Option_is(option, TRAIT_ADVANCED))
                print_option(out, option);
        print_advanced_names(out, group);
    }
    fputs("\nExamples:\n", out);
    for (const Example *example = EXAMPLES; example->command; example++)
        fprintf(out, "  # %s\n  %s\n", example->purpose, example->command);
    fputs("\nT is a duration such as 500ms, 30s or 2m. `man crawltop` has the details.\n", out);
}

void Help_print_version(FILE *out) {
    const curl_version_info_data *curl = curl_version_info(CURLVERSION_NOW);
    fputs("crawltop " CRAWLTOP_VERSION "\n", out);
    fprintf(out, "Network:   libcurl %s (%s%s), libuv %s, libpsl %.*s, libmicrohttpd %s\n",
            curl->version, curl->ssl_version ? curl->ssl_version : "no TLS",
            curl->features & CURL_VERSION_HTTP2 ? ", HTTP/2" : "", uv_version_string(),
            (int)strcspn(psl_get_version(), " "), psl_get_version(), MHD_get_version());
    fprintf(out, "Pages:     libxml2 " LIBXML_DOTTED_VERSION ", ICU " U_ICU_VERSION ", cJSON %s\n",
            cJSON_Version());
    fprintf(out, "Storage:   SQLite %s, zstd %s, zlib %s\n", sqlite3_libversion(),
            ZSTD_versionString(), zlibVersion());
    fprintf(out, "Others:    %s, GLib %u.%u.%u\n", curses_version(), glib_major_version,
            glib_minor_version, glib_micro_version);
    fputs("Databases: SQLite"
#ifdef HAVE_PQ
          ", PostgreSQL"
#endif
#ifdef HAVE_MONGOC
          ", MongoDB"
#endif
          "\n",
          out);
}
