#include "ui/screen/colour.h"

#include <glib.h>
#include <limits.h>
#include <string.h>

// The palette: eight colours, their bright forms, a 6x6x6 cube, and a ramp of greys.
enum { BLACK = 0, WHITE = 7, BRIGHT = 8, CUBE = 16, GREYS = 232, PALETTE_SIZE = 256 };

typedef struct {
    int red, green, blue;
} Rgb;

static int cube_level(int step) {
    return step ? 55 + 40 * step : 0;
}

static Rgb rgb_of(int colour) {
    if (colour >= GREYS) {
        int grey = 8 + 10 * (colour - GREYS);
        return (Rgb){grey, grey, grey};
    }
    int place = colour - CUBE;
    return (Rgb){cube_level(place / 36), cube_level(place / 6 % 6), cube_level(place % 6)};
}

// The first sixteen are no candidates, as each terminal chooses its own.
static int nearest(Rgb wanted) {
    int best = CUBE, least = INT_MAX;
    for (int colour = CUBE; colour < PALETTE_SIZE; colour++) {
        Rgb rgb = rgb_of(colour);
        int red = rgb.red - wanted.red, green = rgb.green - wanted.green;
        int blue = rgb.blue - wanted.blue;
        int distance = red * red + green * green + blue * blue;
        if (distance < least) {
            least = distance;
            best = colour;
        }
    }
    return best;
}

static bool parse_name(const char *word, int *colour) {
    static const char *const NAMES[] = {"black", "red",     "green", "yellow",
                                        "blue",  "magenta", "cyan",  "white"};
    bool bright = g_str_has_prefix(word, "bright-");
    for (int i = 0; i < BRIGHT; i++) {
        if (g_str_equal(bright ? word + strlen("bright-") : word, NAMES[i])) {
            *colour = bright ? BRIGHT + i : i;
            return true;
        }
    }
    return false;
}

bool Colour_parse(const char *word, int *colour) {
    guint64 number;
    if (g_str_equal(word, "default"))
        *colour = COLOUR_DEFAULT;
    else if (g_ascii_string_to_unsigned(word, 10, 0, PALETTE_SIZE - 1, &number, NULL))
        *colour = (int)number;
    else if (word[0] == '#' && strlen(word) == strlen("#rrggbb") &&
             g_ascii_string_to_unsigned(word + 1, 16, 0, 0xFFFFFF, &number, NULL))
        *colour =
            nearest((Rgb){(int)(number >> 16), (int)(number >> 8 & 0xFF), (int)(number & 0xFF)});
    else
        return parse_name(word, colour);
    return true;
}

// Keeps the hue, which carries the meaning; the nearest by distance would often be a grey.
static int among_sixteen(Rgb rgb) {
    int most = MAX(rgb.red, MAX(rgb.green, rgb.blue));
    int least = MIN(rgb.red, MIN(rgb.green, rgb.blue));
    if (most - least < 30)
        return most < 60    ? BLACK
               : most < 160 ? BRIGHT + BLACK
               : most < 230 ? WHITE
                            : BRIGHT + WHITE;
    int middle = (most + least) / 2;
    int hue = (rgb.red >= middle) | (rgb.green >= middle) << 1 | (rgb.blue >= middle) << 2;
    return most > 230 ? BRIGHT + hue : hue;
}

int Colour_for_terminal(int colour, int available) {
    if (colour >= CUBE && available >= PALETTE_SIZE) {
        Rgb rgb = rgb_of(colour);
        return available == PALETTE_SIZE ? colour : rgb.red << 16 | rgb.green << 8 | rgb.blue;
    }
    int basic = colour >= CUBE ? among_sixteen(rgb_of(colour)) : colour;
    if (basic < BRIGHT || (available >= CUBE && available <= PALETTE_SIZE))
        return basic;
    return basic == BRIGHT + BLACK ? COLOUR_DEFAULT : basic - BRIGHT;
}
