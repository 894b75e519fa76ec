#include "page/value/number.h"

#include <string.h>

// A number is looked for in this many characters from its first digit, and refused if it has more.
enum { WINDOW = 128 };

static bool writes_decimal_comma(const char *language) {
    // From the Unicode CLDR: the languages, and then their regions that differ.
    static const char COMMA[] =
        " af az be bg bs ca cs da de el es et eu fi fo fr gl hr hu hy id is "
        "it ka kk ky lb lt lv mk nb nl nn no pl pt ro ru sk sl sq sr sv tr "
        "uk uz vi en-za ";
    static const char POINT[] = " de-ch de-li it-ch es-mx es-us es-419 es-do es-gt es-hn es-ni "
                                "es-pa es-pe es-pr es-sv ";
    char tag[16];
    g_snprintf(tag, sizeof tag, " %.8s ", language ? language + strspn(language, " ") : "");
    g_strdelimit(tag, "_", '-');
    if (strcasestr(POINT, tag))
        return false;
    if (strcasestr(COMMA, tag))
        return true;
    char *region = strchr(tag, '-');
    if (region)
        g_strlcpy(region, " ", 2);
    return strcasestr(COMMA, tag);
}

// Folds a character to what it means in a number: a digit, one of . , - + e, a space for any mark
// that only parts thousands, $ for a currency, a for a letter, or ? for the rest.
static char fold(gunichar character) {
    switch (character) {
    case '.':
    case 0x066B: // Arabic decimal separator
    case 0xFF0E:
        return '.';
    case ',':
    case 0xFF0C:
        return ',';
    case '-':
    case 0x2212:
    case 0xFF0D:
        return '-';
    case '+':
        return '+';
    case 'e':
    case 'E':
        return 'e';
    case ' ':
    case '\'':
    case 0x00A0:
    case 0x066C: // Arabic thousands separator
    case 0x2009:
    case 0x2019:
    case 0x202F:
        return ' ';
    default:
        break;
    }
    if (g_unichar_isdigit(character))
        return (char)('0' + g_unichar_digit_value(character));
    if (g_unichar_type(character) == G_UNICODE_CURRENCY_SYMBOL)
        return '$';
    // Chinese and Japanese put no space before a sign, so their letters end no word.
    return g_unichar_isalpha(character) && !g_unichar_iswide(character) ? 'a' : '?';
}

static size_t count_digits(const char *text) {
    return strspn(text, G_CSET_DIGITS);
}

static bool is_mark(char folded) {
    return folded == '.' || folded == ',';
}

static bool at_fraction(const char *text) {
    return is_mark(text[0]) && g_ascii_isdigit(text[1]);
}

// The end of the whole part, past any groups of thousands (or India's 12,34,567).
static const char *skip_whole_part(const char *digits, const char *language) {
    const char *first_end = digits + count_digits(digits);
    char separator = *first_end;
    if (first_end - digits > 3 || *digits == '0' || (!is_mark(separator) && separator != ' '))
        return first_end;

    const char *end = first_end;
    while (separator == ',' && *end == ',' && count_digits(end + 1) == 2)
        end += 3;
    const char *before_thousands = end;
    while (*end == separator && count_digits(end + 1) == 3)
        end += 4;
    if (end == before_thousands)
        return first_end;
    bool ambiguous =
        is_mark(separator) && end == first_end + 4 && (!at_fraction(end) || *end == separator);
    return ambiguous && writes_decimal_comma(language) == (separator == ',') ? first_end : end;
}

// The length of an exponent such as e-3 that ends a word, or 0.
static size_t exponent_length(const char *text) {
    if (text[0] != 'e')
        return 0;
    size_t start = text[1] == '-' || text[1] == '+' ? 2 : 1;
    size_t digits = count_digits(text + start);
    return digits >= 1 && digits <= 2 && !g_ascii_isalpha(text[start + digits]) ? start + digits
                                                                                : 0;
}

static bool append_number(const char *folded, bool negative, const char *language, GString *out) {
    const char *whole_end = at_fraction(folded) ? folded : skip_whole_part(folded, language);
    const char *end = whole_end;
    if (at_fraction(end))
        end += 1 + count_digits(end + 1);
    if (*whole_end == ',' && *end == ',' && at_fraction(end)) // a list: 1,2,3
        end = whole_end;
    if (end - folded >= WINDOW - 8)
        return false;
    const char *last = end;
    while (last > whole_end && (last[-1] == '0' || last == whole_end + 1))
        last--;

    const char *first = folded + strspn(folded, "0");
    if (negative && (first < whole_end || last > whole_end))
        g_string_append_c(out, '-');
    if (first >= whole_end)
        g_string_append_c(out, '0');
    for (const char *at = first; at < last; at++)
        if (g_ascii_isdigit(*at) || at == whole_end)
            g_string_append_c(out, at == whole_end ? '.' : *at);
    g_string_append_len(out, end, (gssize)exponent_length(end));
    return true;
}

bool Number_append_first(const char *text, size_t length, const char *language, GString *out) {
    const char *end = text + length;
    char before[5] = "????"; // the characters before the first digit, nearest first
    for (char next; text < end && !g_ascii_isdigit(next = fold(g_utf8_get_char(text)));) {
        memmove(before + 1, before, 3);
        before[0] = next;
        text = g_utf8_next_char(text);
    }
    if (text >= end)
        return false;

    char folded[WINDOW + 1] = "";
    size_t count = 0;
    const char *lead = before;
    if (lead[0] == '.' && !g_ascii_isalpha(lead[1]) && lead[1] != '.') // .5, but not No.5
        folded[count++] = *lead++;
    lead += lead[0] == '$';
    bool negative = lead[0] == '-' && !g_ascii_isalpha(lead[1]) && lead[1] != '-'; // not SKU-12
    for (; text < end && count < WINDOW; text = g_utf8_next_char(text))
        if ((folded[count++] = fold(g_utf8_get_char(text))) == 'a')
            break;
    return append_number(folded, negative, language, out);
}
