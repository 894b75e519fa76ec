#include "cli/demo/catalogue.h"

#include <glib.h>

static Quirk quirk_of(unsigned number) {
    // Each kind turns up among the first thirty products, and so in a crawl's first seconds.
    static const struct {
        unsigned first, every;
        Quirk quirk;
    } quirks[] = {
        {14, 499, QUIRK_STUCK},   {9, 173, QUIRK_STUBBORN}, {22, 211, QUIRK_CUT_OFF},
        {18, 101, QUIRK_MEMBERS}, {6, 59, QUIRK_DEAD},      {11, 43, QUIRK_MOVED},
        {7, 37, QUIRK_FLAKY},     {12, 31, QUIRK_UNPRICED}, {5, 19, QUIRK_HEAVY},
        {3, 17, QUIRK_SLOW},
    };
    for (size_t i = 0; number <= SHOP_PRODUCTS && i < G_N_ELEMENTS(quirks); i++)
        if (number % quirks[i].every == quirks[i].first)
            return quirks[i].quirk;
    return QUIRK_NONE;
}

Product Product_numbered(unsigned number) {
    // The three lengths share no factor, so no two products share a name.
    static const char *const styles[] = {"Small",   "Tall",    "Round",  "Folding", "Nordic",
                                         "Vintage", "Compact", "Rustic", "Café",    "Studio",
                                         "Slim",    "Corner",  "Classic"};
    static const char *const materials[] = {"oak",   "pine",   "walnut", "birch",  "steel", "brass",
                                            "cedar", "bamboo", "rattan", "copper", "maple"};
    static const char *const things[] = {
        "desk",    "lamp", "chair", "shelf", "stool",   "bench",  "table", "mirror", "wardrobe",
        "cabinet", "tray", "clock", "easel", "planter", "ladder", "chest", "screen"};
    static const char *const colours[] = {"tan", "olive", "teal", "gray", "sienna"};
    Product product = {.number = number,
                       .colour = colours[number % G_N_ELEMENTS(colours)],
                       .in_stock = number % 8 != 0,
                       .quirk = quirk_of(number)};
    g_snprintf(product.name, sizeof product.name, "%s %s %s", styles[number % G_N_ELEMENTS(styles)],
               materials[number % G_N_ELEMENTS(materials)], things[number % G_N_ELEMENTS(things)]);
    g_snprintf(product.price, sizeof product.price, "%u.%02u", 9 + number * 37 % 480,
               number % 3 * 45);
    return product;
}
