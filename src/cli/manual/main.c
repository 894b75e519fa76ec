// Run by the build: writes each form of the reference into the working directory.
#include "cli/manual/reference.h"

#include <glib.h>

static const struct {
    const char *path;
    void (*print)(FILE *out);
} FORMS[] = {
    {"options.md", Reference_print_markdown}, {"crawltop.1", Reference_print_man},
    {"crawltop.bash", Reference_print_bash},  {"_crawltop", Reference_print_zsh},
    {"crawltop.fish", Reference_print_fish},
};

int main(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        FILE *out = fopen(FORMS[i].path, "w");
        if (out)
            FORMS[i].print(out);
        if (!out || fclose(out) != 0) {
            perror(FORMS[i].path);
            return 1;
        }
    }
    return 0;
}
