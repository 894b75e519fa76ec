#include "settings/value.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "settings/secret.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_ECHO = 120 };

// RFC 9110's tchar, of which methods and header names are made.
static const char TOKEN[] = "!#$%&'*+-.^_`|~" G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z;

Texts Value_texts(const Settings *settings, const Option *option) {
    if (Option_is(option, TRAIT_REPEATABLE)) {
        const GPtrArray *list = VALUE(GPtrArray *, settings, option);
        return (Texts){(char *const *)list->pdata, list->len};
    }
    char *const *text = &VALUE(char *, settings, option);
    return (Texts){text, *text != NULL};
}

bool Value_refuse(GError **error, const Option *option, const char *value, const char *why, ...) {
    va_list arguments;
    va_start(arguments, why);
    g_autofree char *reason = g_strdup_vprintf(why, arguments);
    va_end(arguments);

    g_autofree char *masked = Secret_mask(option, value);
    g_autofree char *start = g_strndup(masked, LONGEST_ECHO);
    g_autofree char *message = g_strdup_printf("--%s '%s%s': %s", option->name, start,
                                               strlen(masked) > LONGEST_ECHO ? "..." : "", reason);
    g_autofree char *shown = Text_printable(message);
    return Error_set(error, ERROR_USAGE, "%s", shown);
}

static bool check_regex(const Option *option, const char *value, GError **error) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GRegex) regex = g_regex_new(value, G_REGEX_RAW, 0, &fault);
    if (regex)
        return true;
    const char *cause = g_strrstr(fault->message, ": ");
    return Value_refuse(error, option, value, "not a regular expression%s", cause ? cause : "");
}

static bool is_header(const char *value) {
    size_t name = strspn(value, TOKEN);
    return name > 0 && (value[name] == ':' || strcmp(value + name, ";") == 0);
}

static bool is_one_line(OptionType type) {
    return type == OPTION_LINE || type == OPTION_HEADER || type == OPTION_LOGIN ||
           type == OPTION_COOKIE || type == OPTION_PROXY;
}

// What the value should have looked like, or NULL if it does.
static const char *expected_form(const Option *option, const char *value) {
    switch (option->type) {
    case OPTION_HEADER:
        return is_header(value) ? NULL : "'Name: value'";
    case OPTION_METHOD:
        return value[strspn(value, TOKEN)] ? "a method such as POST" : NULL;
    case OPTION_LOGIN:
        return strchr(value, ':') ? NULL : option->placeholder;
    case OPTION_PARAM:
    case OPTION_FIELD:
        return Value_name_length(option, value) && strchr(value, '=') ? NULL : option->placeholder;
    default:
        return NULL;
    }
}

bool Value_check(const Option *option, const char *value, GError **error) {
    if (is_one_line(option->type) && strpbrk(value, "\r\n"))
        return Value_refuse(error, option, value, "it holds a line break");
    const char *form = expected_form(option, value);
    if (form)
        return Value_refuse(error, option, value, "expected %s", form);
    if (Secret_is_masked(option, value))
        return Value_refuse(error, option, value, "that is the mask, not the secret; type it anew");
    return option->type != OPTION_REGEX || check_regex(option, value, error);
}

bool Value_is_path(const Option *option, const char *value) {
    switch (option->type) {
    case OPTION_CERTIFICATES:
        return true;
    case OPTION_COOKIE:
        return !strchr(value, '=');
    case OPTION_PATH:
    case OPTION_PLACE:
        return strcmp(value, "-") != 0 && strcmp(value, ":memory:") != 0 && !strstr(value, "://");
    default:
        return false;
    }
}

bool Value_check_file(const Option *option, const char *value, GError **error) {
    bool is_read = option->type == OPTION_CERTIFICATES || option->type == OPTION_COOKIE;
    if (!is_read || !Value_is_path(option, value))
        return true;
    int fault = access(value, R_OK) != 0                 ? errno
                : g_file_test(value, G_FILE_TEST_IS_DIR) ? EISDIR
                                                         : 0;
    if (!fault)
        return true;
    if (option->type == OPTION_CERTIFICATES)
        return Value_refuse(error, option, value, "%s", g_strerror(fault));
    // A cookie's value that was pasted without its name must not be echoed as a file name.
    bool is_file_name = g_regex_match_simple("^[^;]*\\.[a-z]{2,7}$", value, G_REGEX_RAW, 0);
    return Value_refuse(error, option, is_file_name ? value : SECRET_MASK,
                        "expected NAME=VALUE or a cookie file: %s", g_strerror(fault));
}

GString *Value_read_file(const Option *option, const char *path, size_t most, GError **error) {
    FILE *file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rbe");
    if (!file) {
        Value_refuse(error, option, path, "%s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) text = g_string_sized_new(most + 1);
    g_string_set_size(text, fread(text->str, 1, most + 1, file));
    int fault = ferror(file) ? errno : 0;
    fclose(file);
    if (fault)
        Value_refuse(error, option, path, "%s", g_strerror(fault));
    else if (text->len > most)
        Value_refuse(error, option, path, "the file is larger than %s", Format_bytes(most).text);
    else
        return g_steal_pointer(&text);
    return NULL;
}

size_t Value_name_length(const Option *option, const char *value) {
    switch (option->type) {
    case OPTION_HEADER:
        return strspn(value, TOKEN);
    case OPTION_PARAM:
        return strcspn(value, "=");
    case OPTION_FIELD:
        return strcspn(value, ":[=");
    default:
        return 0;
    }
}

bool Value_same_name(const Option *option, const char *one, const char *other) {
    size_t length = Value_name_length(option, one);
    if (length == 0 || length != Value_name_length(option, other))
        return false;
    return option->type == OPTION_HEADER ? g_ascii_strncasecmp(one, other, length) == 0
                                         : strncmp(one, other, length) == 0;
}

bool Value_is_removal(const Option *option, const char *value) {
    const char *separator = option->type == OPTION_HEADER  ? strchr(value, ':')
                            : option->type == OPTION_FIELD ? strchr(value, '=')
                                                           : NULL;
    return separator && separator[1 + strspn(separator + 1, " \t")] == '\0';
}
