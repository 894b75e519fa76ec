#include "ui/screen/theme.h"

#include "base/error.h"

#include <string.h>

#define ENDING ".theme"

static const struct {
    const char *name, *text;
} SHIPPED[] = {
#include "shipped_themes.inc"
};

#define ROLE_NAME(constant, name) name,
static const char *const ROLE_NAMES[] = {ROLES(ROLE_NAME) NULL};
static const char *const ATTRIBUTE_NAMES[] = {"bold",      "dim",     "italic",
                                              "underline", "reverse", NULL};

static int place_of(const char *word, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (g_str_equal(word, names[i]))
            return i;
    return -1;
}

static bool parse_style(Style *style, const char *text, GError **error) {
    *style = (Style){COLOUR_DEFAULT, COLOUR_DEFAULT, 0};
    g_auto(GStrv) words = g_strsplit_set(text, " \t", -1);
    int colours = 0;
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        int attribute = place_of(*word, ATTRIBUTE_NAMES), colour;
        if (attribute >= 0)
            style->attributes |= 1U << attribute;
        else if (!Colour_parse(*word, &colour))
            return Error_set(error, ERROR_USAGE, "\"%s\" is no colour or attribute", *word);
        else if (colours == 2)
            return Error_set(error, ERROR_USAGE, "\"%s\" is a third colour", *word);
        else
            *(colours++ ? &style->background : &style->foreground) = colour;
    }
    return true;
}

static bool parse_line(Theme *theme, char *line, GError **error) {
    if (!*line || *line == '#')
        return true;
    char *equals = strchr(line, '=');
    if (!equals)
        return Error_set(error, ERROR_USAGE, "expected ROLE = FOREGROUND BACKGROUND ATTRIBUTES");
    *equals = '\0';
    int role = place_of(g_strchomp(line), ROLE_NAMES);
    if (role < 0)
        return Error_set(error, ERROR_USAGE, "there is no role \"%s\"", line);
    return parse_style(&theme->styles[role], equals + 1, error);
}

static bool parse(Theme *theme, const char *text, const char *source, GError **error) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        g_autofree char *line = g_ascii_strdown(g_strstrip(lines[i]), -1);
        if (!parse_line(theme, line, error)) {
            g_prefix_error(error, "%s:%d: ", source, i + 1);
            return false;
        }
    }
    return true;
}

static bool load_file(Theme *theme, const char *path, GError **error) {
    g_autofree char *text = NULL;
    gsize length;
    g_autoptr(GError) fault = NULL;
    if (!g_file_get_contents(path, &text, &length, &fault))
        return Error_set(error, ERROR_USAGE, "--theme: %s", fault->message);
    if (strlen(text) != length)
        return Error_set(error, ERROR_USAGE, "%s: a theme must be saved as UTF-8 text", path);
    return parse(theme, g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text, path, error);
}

static bool load_shipped(Theme *theme, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(SHIPPED); i++)
        if (g_str_equal(name, SHIPPED[i].name))
            return parse(theme, SHIPPED[i].text, name, NULL);
    return false;
}

static char *user_folder(void) {
    return g_build_filename(g_get_user_config_dir(), "crawltop", "themes", NULL);
}

bool Theme_load(Theme *theme, const char *name, GError **error) {
    g_strlcpy(theme->name, name, sizeof theme->name);
    load_shipped(theme, "default");
    if (strchr(name, '/') || g_str_has_suffix(name, ENDING))
        return load_file(theme, name, error);

    g_autofree char *folder = user_folder();
    g_autofree char *path = g_strconcat(folder, "/", name, ENDING, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return load_file(theme, path, error);
    if (load_shipped(theme, name))
        return true;

    g_autoptr(GPtrArray) names = Theme_names();
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    return Error_set(error, ERROR_USAGE, "--theme: there is no \"%s\"; there are %s", name, list);
}

Theme Theme_mono(void) {
    Theme theme = {.name = "mono"};
    load_shipped(&theme, theme.name);
    return theme;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *Theme_names(void) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(SHIPPED); i++)
        g_ptr_array_add(names, g_strdup(SHIPPED[i].name));

    g_autofree char *folder = user_folder();
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *file; files && (file = g_dir_read_name(files));) {
        if (!g_str_has_suffix(file, ENDING))
            continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(ENDING));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}
