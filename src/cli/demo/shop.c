#include "cli/demo/shop.h"

#include <string.h>

// The number that is all of `text` after `prefix`, if it is one of `count` from `first`. Or 0.
static unsigned number_after(const char *text, const char *prefix, unsigned first, unsigned count) {
    guint64 number = 0;
    if (g_str_has_prefix(text, prefix))
        g_ascii_string_to_unsigned(text + strlen(prefix), 10, first, first + count - 1, &number,
                                   NULL);
    return (unsigned)number;
}

static unsigned status_at_visit(Quirk quirk, unsigned visit) {
    if (quirk == QUIRK_FLAKY && visit == 1)
        return 500;
    if (quirk == QUIRK_STUBBORN && visit <= 4)
        return 502;
    return quirk == QUIRK_DEAD ? 404 : 200;
}

static void answer_product(Shop *shop, const Product *product, Answer *answer) {
    unsigned visit = ++shop->visits[product->number];
    answer->status = status_at_visit(product->quirk, visit);
    if (answer->status == 200)
        Pages_product(&shop->range, product, answer->body);
    // Uneven, as a real site is.
    answer->delay = (Micros)(60 + ++shop->requests * 7919 % 400) * MILLISECOND;
    if (product->quirk == QUIRK_SLOW)
        answer->delay = 2 * SECOND;
    if (product->quirk == QUIRK_STUCK && visit == 1)
        answer->delay = 35 * SECOND;
    answer->cut_off = product->quirk == QUIRK_CUT_OFF && visit == 1;
    answer->trickle = product->quirk == QUIRK_HEAVY ? 150 * MILLISECOND : 0;
}

// Answers the paths that end in a product's number. False for others.
static bool route_product(Shop *shop, const char *path, Answer *answer) {
    const char *slash = strrchr(path, '/');
    unsigned number = slash ? number_after(slash, "/", shop->range.first, shop->range.count) : 0;
    if (!number)
        return false;
    Product product = Product_numbered(number);
    g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
    if (strcmp(folder, "/p") == 0 || strcmp(folder, "/members") == 0) {
        answer_product(shop, &product, answer);
    } else if (strcmp(folder, "/old") == 0) {
        answer->status = 301;
        g_snprintf(answer->location, sizeof answer->location, "/p/%u", number);
    } else if (strcmp(folder, "/photo") == 0) {
        answer->type = "image/svg+xml";
        Pages_photo(&product, answer->body);
    } else {
        return false;
    }
    return true;
}

static bool route(Shop *shop, const char *path, const char *page, Answer *answer) {
    const Range *range = &shop->range;
    unsigned pages = Pages_listing_count(range);
    unsigned listing = strcmp(path, "/") == 0 ? 1 : number_after(path, "/page/", 1, pages);
    unsigned api_page = page ? number_after(page, "", 1, pages) : 1;
    if (listing) {
        Pages_listing(range, listing, answer->body);
    } else if (strcmp(path, "/api/products") == 0 && api_page) {
        answer->type = "application/json";
        Pages_api(range, api_page, answer->body);
    } else if (strcmp(path, "/robots.txt") == 0) {
        answer->type = "text/plain";
        Pages_robots(range, answer->body);
    } else if (strcmp(path, "/sitemap.xml") == 0) {
        answer->type = "application/xml";
        Pages_sitemap(range, answer->body);
    } else if (g_str_has_prefix(path, "/manual/")) {
        return Pages_manual(range, path + strlen("/manual/"), answer->body);
    } else {
        return route_product(shop, path, answer);
    }
    return true;
}

static bool is_over_limit(Shop *shop, Micros now) {
    if (now - shop->second_began >= SECOND) {
        shop->second_began = now;
        shop->this_second = 0;
    }
    return shop->most_a_second && ++shop->this_second > shop->most_a_second;
}

Answer Shop_answer(Shop *shop, const char *path, const char *page, Micros now) {
    Answer answer = {200, "text/html; charset=utf-8", g_string_new(NULL),
                     .delay = 80 * MILLISECOND};
    if (is_over_limit(shop, now))
        answer.status = 429;
    else if (!route(shop, path, page, &answer))
        answer.status = 404;
    if (answer.status >= 400)
        Pages_notice(&shop->range,
                     answer.status == 404   ? "Not found"
                     : answer.status == 429 ? "Slow down"
                                            : "Something broke",
                     answer.body);
    return answer;
}
