#include "cli/demo/pages.h"

#include <string.h>

enum { PRODUCTS_A_PAGE = 30 };

static void open_page(const Range *range, const char *title, GString *out) {
    g_string_append_printf(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>%s | %s</title>\n"
        "<nav><a href=\"/\">%s</a> <a href=\"/manual/\">Manual</a></nav>\n<main>\n<h1>%s</h1>\n",
        title, range->name, range->name, title);
}

static void close_page(GString *out) {
    g_string_append(out, "</main>\n<footer>A site to practise on. Nothing is for sale.</footer>\n");
}

unsigned Pages_listing_count(const Range *range) {
    return range->count / PRODUCTS_A_PAGE;
}

static Product product_on(const Range *range, unsigned page, unsigned place) {
    return Product_numbered(range->first + (page - 1) * PRODUCTS_A_PAGE + place);
}

void Pages_listing(const Range *range, unsigned page, GString *out) {
    g_autofree char *title = g_strdup_printf("Furniture, page %u", page);
    open_page(range, title, out);
    g_string_append(out, "<ul>\n");
    for (unsigned place = 0; place < PRODUCTS_A_PAGE; place++) {
        Product product = product_on(range, page, place);
        const char *folder = product.quirk == QUIRK_MOVED     ? "old"
                             : product.quirk == QUIRK_MEMBERS ? "members"
                                                              : "p";
        g_string_append_printf(out, "<li class=\"product\"><a href=\"/%s/%u\">%s</a>", folder,
                               product.number, product.name);
        if (product.quirk != QUIRK_UNPRICED)
            g_string_append_printf(out, " <span class=\"price\">$%s</span>", product.price);
        g_string_append(out, "</li>\n");
    }
    g_string_append(out, "</ul>\n<p class=\"pages\"><a href=\"/\">1</a>\n");
    for (unsigned other = 2; other <= Pages_listing_count(range); other++)
        g_string_append_printf(out, "<a href=\"/page/%u\">%u</a>\n", other, other);
    g_string_append(out, "</p>\n");
    if (page < Pages_listing_count(range))
        g_string_append_printf(out, "<a class=\"next\" href=\"/page/%u\">Next</a>\n", page + 1);
    close_page(out);
}

void Pages_api(const Range *range, unsigned page, GString *out) {
    g_string_append_printf(out, "{\"page\": %u, \"items\": [", page);
    for (unsigned place = 0; place < PRODUCTS_A_PAGE; place++) {
        Product product = product_on(range, page, place);
        g_string_append_printf(
            out, "%s\n  {\"id\": %u, \"name\": \"%s\", \"price\": %s, \"url\": \"/p/%u\"}",
            place ? "," : "", product.number, product.name,
            product.quirk == QUIRK_UNPRICED ? "null" : product.price, product.number);
    }
    if (page < Pages_listing_count(range))
        g_string_append_printf(out, "\n], \"next\": \"/api/products?page=%u\"}\n", page + 1);
    else
        g_string_append(out, "\n], \"next\": null}\n");
}

static void append_json_ld(const Product *product, GString *out) {
    g_string_append_printf(out,
                           "<script type=\"application/ld+json\">\n"
                           "{\"@context\": \"https://schema.org\", \"@type\": \"Product\", "
                           "\"name\": \"%s\", \"sku\": \"F-%04u\"",
                           product->name, product->number);
    if (product->quirk != QUIRK_UNPRICED)
        g_string_append_printf(
            out, ", \"offers\": {\"@type\": \"Offer\", \"price\": %s, \"priceCurrency\": \"USD\"}",
            product->price);
    g_string_append(out, "}\n</script>\n");
}

void Pages_product(const Range *range, const Product *product, GString *out) {
    open_page(range, product->name, out);
    g_string_append_printf(out, "<img src=\"/photo/%u\" alt=\"%s\">\n", product->number,
                           product->name);
    if (product->quirk != QUIRK_UNPRICED)
        g_string_append_printf(out, "<p class=\"price\">$%s</p>\n", product->price);
    g_string_append_printf(out,
                           "<p class=\"stock\">%s</p>\n<table>\n"
                           "<tr><th>Item</th><td class=\"sku\">F-%04u</td></tr>\n"
                           "<tr><th>Colour</th><td class=\"colour\">%s</td></tr>\n</table>\n"
                           "<ul class=\"features\">\n<li>Packed flat</li>\n"
                           "<li><a href=\"/manual/assembly\">Built in %u minutes</a></li>\n</ul>\n",
                           product->in_stock ? "In stock" : "Sold out", product->number,
                           product->colour, 10 + product->number % 7 * 5);
    for (unsigned hole = 1; product->quirk == QUIRK_HEAVY && hole <= 4000; hole++)
        g_string_append_printf(out, "<!-- drawing: hole %u is at %u mm -->\n", hole, hole * 32);
    append_json_ld(product, out);
    close_page(out);
}

void Pages_photo(const Product *product, GString *out) {
    g_string_append_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"90\" height=\"60\">"
        "<title>%s</title><path fill=\"%s\" d=\"M5 10h80v45h-8V20H13v35H5z\"/></svg>\n",
        product->name, product->colour);
}

void Pages_robots(const Range *range, GString *out) {
    g_string_append_printf(out, "User-agent: *\nDisallow: /members/\n\nSitemap: %ssitemap.xml\n",
                           range->url);
}

void Pages_sitemap(const Range *range, GString *out) {
    g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                         "<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n");
    for (unsigned number = range->first; number < range->first + range->count; number++)
        g_string_append_printf(out, "<url><loc>%sp/%u</loc></url>\n", range->url, number);
    g_string_append(out, "</urlset>\n");
}

bool Pages_manual(const Range *range, const char *name, GString *out) {
    static const struct {
        const char *name, *title, *body;
    } pages[] = {
        {"", "Manual",
         "<ul>\n<li><a href=\"assembly\">Assembly</a></li>\n<li><a href=\"care\">Care</a></li>\n"
         "<li><a href=\"api\">The API</a></li>\n</ul>\n"},
        {"assembly", "Assembly",
         "<h2>Before you start</h2>\n<p>Count the parts, and clear <em>twice</em> the floor that "
         "you expect to need.</p>\n<h2>Steps</h2>\n<ol>\n<li>Lay the top face down.</li>\n"
         "<li>Fit each leg loosely.</li>\n<li>Turn it over, <strong>then</strong> tighten.</li>\n"
         "</ol>\n<p>See also <a href=\"care\">care</a> and <a href=\"spares\">spare parts</a>.</p>\n"},
        {"care", "Care",
         "<table>\n<tr><th>Material</th><th>Clean with</th><th>Oil</th></tr>\n"
         "<tr><td>Oak</td><td>a damp cloth</td><td>twice a year</td></tr>\n"
         "<tr><td>Brass</td><td>a dry cloth</td><td>never</td></tr>\n</table>\n"},
        {"api", "The API",
         "<p><a href=\"/api/products\"><code>/api/products</code></a> lists thirty products a "
         "page, and names the next page.</p>\n<pre><code class=\"language-sh\">"
         "crawltop \"$shop/api/products\" --follow '$.next' --each '$.items[*]' -f 'name=$.name'\n"
         "</code></pre>\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        if (strcmp(name, pages[i].name) == 0) {
            open_page(range, pages[i].title, out);
            close_page(g_string_append(out, pages[i].body));
            return true;
        }
    }
    return false;
}

void Pages_notice(const Range *range, const char *title, GString *out) {
    open_page(range, title, out);
    close_page(out);
}
