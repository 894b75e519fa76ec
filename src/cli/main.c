#include "cli/commands.h"
#include "cli/manual/help.h"
#include "cli/signals.h"
#include "net/descriptors.h"
#include "page/xml.h"

#include <fcntl.h>
#include <locale.h>
#include <malloc.h>
#include <unistd.h>

// A closed stdout's number would go to the crawl file, and records into it. Writes still fail.
static void fill_standard_streams(void) {
    int descriptor;
    while ((descriptor = open("/dev/null", O_RDONLY)) >= 0 && descriptor <= STDERR_FILENO)
        continue;
    if (descriptor >= 0)
        close(descriptor);
}

// Bodies come and go all the time; by default glibc would fetch fresh pages for many of them.
static void keep_freed_memory(void) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

static int run(const Arguments *arguments) {
    switch (arguments->verb) {
    case VERB_CRAWL:
        return Command_crawl(arguments);
    case VERB_RESUME:
    case VERB_REFRESH:
        return Command_continue(arguments);
    case VERB_DEMO:
        return Command_demo(arguments);
    case VERB_EXPORT:
        return Command_export(arguments);
    case VERB_OPEN:
        return Command_open(arguments);
    case VERB_CTL:
        return Command_ctl(arguments);
    case VERB_VERSION:
        Help_print_version(stdout);
        return EXIT_DONE;
    default:
        Help_print(stdout);
        return EXIT_DONE;
    }
}

int main(int count, char **values) {
    fill_standard_streams();
    keep_freed_memory();
    setlocale(LC_CTYPE, "");
    g_autoptr(GError) error = NULL;
    Arguments arguments;
    if (!Arguments_parse(&arguments, count, values, &error))
        return Command_fail(error);
    if (VERBS_THAT_CRAWL & 1 << arguments.verb)
        Descriptors_make_room();
    Xml_silence();
    Signals_start();
    int status = run(&arguments);
    Arguments_clear(&arguments);
    return status;
}
