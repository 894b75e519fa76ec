// Reads every .html file under the given directories, and prints how fast crawltop and libxml2
// find their links and build their trees, by CPU time on one core. Decoding is included.
//
//     ninja -C build parse_speed && build/tests/html/parse_speed DIRECTORY...
#include "page/charset.h"
#include "page/html/html.h"

#include <libxml/HTMLparser.h>
#include <stdio.h>
#include <time.h>

enum { LIBXML2_OPTIONS = HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET };

typedef struct {
    GPtrArray *pages; // of GBytes
    size_t bytes;
    HtmlParser *parser;
    GString *scratch;
    size_t links;
} Bench;

typedef void Reader(Bench *bench, const char *page, size_t length);

static void load(Bench *bench, const char *path) {
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    char *contents = NULL;
    size_t length = 0;
    if (directory) {
        for (const char *name; (name = g_dir_read_name(directory));) {
            g_autofree char *inner = g_build_filename(path, name, NULL);
            if (!g_file_test(inner, G_FILE_TEST_IS_SYMLINK))
                load(bench, inner);
        }
    } else if (g_str_has_suffix(path, ".html") &&
               g_file_get_contents(path, &contents, &length, NULL)) {
        g_ptr_array_add(bench->pages, g_bytes_new_take(contents, length));
        bench->bytes += length;
    }
}

static void scan(Bench *bench, const char *page, size_t length) {
    Decoded decoded = Charset_decode(page, length, "text/html", MARKUP_HTML, bench->scratch);
    HtmlOutline outline;
    HtmlParser_scan(bench->parser, decoded.text, decoded.length, false, &outline);
    bench->links += outline.link_count;
}

static void parse(Bench *bench, const char *page, size_t length) {
    Decoded decoded = Charset_decode(page, length, "text/html", MARKUP_HTML, bench->scratch);
    HtmlOutline outline;
    HtmlParser_parse(bench->parser, decoded.text, decoded.length, false, &outline, NULL);
    bench->links += outline.link_count;
}

static void count_link(void *bench, const xmlChar *name, const xmlChar **attributes) {
    if (!xmlStrEqual(name, BAD_CAST "a") && !xmlStrEqual(name, BAD_CAST "area"))
        return;
    for (; attributes && *attributes; attributes += 2)
        ((Bench *)bench)->links += (size_t)xmlStrEqual(*attributes, BAD_CAST "href");
}

static void libxml2_stream(Bench *bench, const char *page, size_t length) {
    htmlSAXHandler handler = {.startElement = count_link};
    htmlParserCtxt *context =
        htmlCreatePushParserCtxt(&handler, bench, NULL, 0, NULL, XML_CHAR_ENCODING_UTF8);
    htmlCtxtUseOptions(context, LIBXML2_OPTIONS);
    htmlParseChunk(context, page, (int)length, true);
    htmlFreeParserCtxt(context);
}

static void libxml2_tree(G_GNUC_UNUSED Bench *bench, const char *page, size_t length) {
    xmlFreeDoc(htmlReadMemory(page, (int)length, NULL, NULL, LIBXML2_OPTIONS));
}

// Prints and returns the megabytes a second of the best round in about two seconds.
static double measure(Bench *bench, const char *name, Reader *read) {
    double best = G_MAXDOUBLE;
    for (clock_t first = clock(), start = first; start - first < 2 * CLOCKS_PER_SEC;) {
        bench->links = 0;
        for (unsigned i = 0; i < bench->pages->len; i++) {
            size_t length = 0;
            const char *page = g_bytes_get_data(bench->pages->pdata[i], &length);
            read(bench, page, length);
        }
        clock_t end = clock();
        best = MIN(best, (double)(end - start) / CLOCKS_PER_SEC);
        start = end;
    }
    double speed = (double)bench->bytes / 1e6 / best;
    printf("%-24s %6.0f MB/s %9.2f us a page", name, speed, best * 1e6 / bench->pages->len);
    printf(bench->links ? " %9zu links\n" : "\n", bench->links);
    return speed;
}

int main(int argc, char **argv) {
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(HtmlParser) parser = HtmlParser_new();
    g_autoptr(GString) scratch = g_string_new(NULL);
    Bench bench = {.pages = pages, .parser = parser, .scratch = scratch};
    for (int i = 1; i < argc; i++)
        load(&bench, argv[i]);
    if (!bench.bytes) {
        fputs("usage: parse_speed DIRECTORY... (with .html files in them)\n", stderr);
        return 2;
    }
    printf("%u pages, %.1f MB\n", pages->len, (double)bench.bytes / 1e6);
    double links = measure(&bench, "crawltop, links", scan);
    double trees = measure(&bench, "crawltop, trees", parse);
    links /= measure(&bench, "libxml2, streaming", libxml2_stream);
    trees /= measure(&bench, "libxml2, htmlReadMemory", libxml2_tree);
    printf("links %.1f times and trees %.1f times as fast as libxml2 " LIBXML_DOTTED_VERSION "\n",
           links, trees);
    return 0;
}
