#include "settings/scalar.h"

#include "settings/value.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define AUTO "auto"
#define ENDLESS "inf"
// Fractions are read and written to this many parts of one.
#define FINEST 1e6

typedef struct {
    const char *suffix;
    int64_t worth;
} Unit;

// Largest first, each ending with the unit of a bare number.
static const Unit TIME_UNITS[] = {
    {"h", HOUR}, {"m", MINUTE}, {"s", SECOND}, {"ms", MILLISECOND}, {"", SECOND}};
static const Unit SIZE_UNITS[] = {{"G", 1 << 30},  {"M", 1 << 20},  {"K", 1 << 10}, {"GB", 1 << 30},
                                  {"MB", 1 << 20}, {"KB", 1 << 10}, {"", 1}};
static const Unit NO_UNITS[] = {{"", 1}};

static const Unit *units_of(const Option *option) {
    return option->type == OPTION_DURATION ? TIME_UNITS
           : option->type == OPTION_SIZE   ? SIZE_UNITS
                                           : NO_UNITS;
}

static bool may_be_auto(const Option *option) {
    return g_strcmp0(option->initial, AUTO) == 0;
}

static int place_among(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

// Digits with an optional fraction and unit. Signs, exponents, hex and NaN are not numbers here.
static bool read_amount(const Option *option, const char *text, double *amount) {
    bool whole = option->type == OPTION_INTEGER || option->type == OPTION_DEPTH;
    g_autofree char *digits = g_strndup(text, strspn(text, whole ? "0123456789" : "0123456789."));
    char *end = NULL;
    *amount = g_ascii_strtod(digits, &end);
    if (end == digits || *end)
        return false;
    const char *suffix = text + strlen(digits);
    suffix += strspn(suffix, " ");
    const Unit *unit = units_of(option);
    for (; g_ascii_strcasecmp(unit->suffix, suffix) != 0; unit++)
        if (!*unit->suffix)
            return false;
    *amount *= (double)unit->worth;
    return *amount >= (double)option->least && *amount <= (double)option->most;
}

// A tiny amount must not become 0, which often means no limit.
static double round_keeping_sign(double amount) {
    return amount > 0 ? fmax(1, round(amount)) : 0;
}

static bool set_amount(Settings *settings, const Option *option, const char *text) {
    double amount = 0;
    if (may_be_auto(option) && g_ascii_strcasecmp(text, AUTO) == 0)
        amount = SETTING_AUTO;
    else if (option->type == OPTION_DEPTH && g_ascii_strcasecmp(text, ENDLESS) == 0)
        amount = DEPTH_ENDLESS;
    else if (!read_amount(option, text, &amount))
        return false;
    else if (option->type == OPTION_NUMBER)
        amount = round_keeping_sign(amount * FINEST) / FINEST;
    else
        amount = round_keeping_sign(amount);

    if (option->type == OPTION_NUMBER)
        VALUE(double, settings, option) = amount;
    else
        VALUE(int64_t, settings, option) = (int64_t)amount;
    return true;
}

static bool set_word(Settings *settings, const Option *option, const char *text) {
    static const char *const NO_YES[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
    int place = place_among(option->type == OPTION_FLAG ? NO_YES : option->choices, text);
    if (place < 0)
        return false;
    if (option->type == OPTION_FLAG)
        VALUE(bool, settings, option) = place % 2;
    else
        VALUE(unsigned, settings, option) = (unsigned)place;
    return true;
}

static bool is_word(const Option *option) {
    return option->type == OPTION_FLAG || option->type == OPTION_CHOICE;
}

bool Scalar_set(Settings *settings, const Option *option, const char *value, GError **error) {
    g_autofree char *text = g_strstrip(g_strdup(value));
    if (is_word(option) ? set_word(settings, option, text) : set_amount(settings, option, text))
        return true;
    g_autofree char *wanted = Scalar_describe(option);
    return Value_refuse(error, option, value, "expected %s", wanted);
}

void Scalar_reset(Settings *settings, const Option *option) {
    const char *zero = option->type == OPTION_CHOICE ? option->choices[0] : "0";
    Scalar_set(settings, option, option->initial ? option->initial : zero, NULL);
}

static char *show_fraction(double amount) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    size_t length = strlen(g_ascii_formatd(digits, sizeof digits, "%.6f", amount));
    while (digits[length - 1] == '0')
        length--;
    return g_strndup(digits, length - (digits[length - 1] == '.'));
}

static char *show_amount(const Option *option, int64_t amount) {
    if (amount == 0)
        return g_strdup("0");
    if (amount == SETTING_AUTO)
        return g_strdup(AUTO);
    if (option->type == OPTION_DEPTH && amount == DEPTH_ENDLESS)
        return g_strdup(ENDLESS);
    const Unit *unit = units_of(option);
    while (*unit->suffix && amount % unit->worth != 0)
        unit++;
    if (amount % unit->worth != 0)
        return show_fraction((double)amount / (double)unit->worth);
    return g_strdup_printf("%" PRId64 "%s", amount / unit->worth, unit->suffix);
}

char *Scalar_show(const Settings *settings, const Option *option) {
    if (option->type == OPTION_FLAG)
        return g_strdup(VALUE(bool, settings, option) ? "yes" : "no");
    if (option->type == OPTION_CHOICE)
        return g_strdup(option->choices[VALUE(unsigned, settings, option)]);
    if (option->type != OPTION_NUMBER)
        return show_amount(option, VALUE(int64_t, settings, option));
    double number = VALUE(double, settings, option);
    return number < 0 ? g_strdup(AUTO) : show_fraction(number);
}

static char *list_choices(const char *const *choices) {
    GString *list = g_string_new(choices[0]);
    for (size_t i = 1; choices[i]; i++)
        g_string_append_printf(list, "%s%s", choices[i + 1] ? ", " : " or ", choices[i]);
    return g_string_free(list, FALSE);
}

char *Scalar_describe(const Option *option) {
    if (is_word(option))
        return option->choices ? list_choices(option->choices) : g_strdup("yes or no");
    const char *kind = option->type == OPTION_DURATION ? "a duration (ms, s, m, h)"
                       : option->type == OPTION_SIZE   ? "a size (K, M, G)"
                       : option->type == OPTION_NUMBER ? "a number"
                                                       : "a whole number";
    g_autofree char *least = show_amount(option, option->least);
    g_autofree char *most = show_amount(option, option->most);
    return g_strdup_printf("%s from %s to %s%s", kind, least, most,
                           option->type == OPTION_DEPTH ? ", or " ENDLESS : "");
}
