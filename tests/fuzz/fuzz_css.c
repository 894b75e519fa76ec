// Fields in every selector language. The input's first line is a field, the second (if not empty)
// is `each`, and the rest (if any) replaces the sample pages.
#include "page/digest.h"
#include "page/json.h"
#include "page/preview.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const SAMPLES[][2] = {
    {"text/html",
     "<html lang=de><ul id=a><li class='a b'>1.299,5<li><a href=b#c><b>é</b></a></ul><!--c-->"
     "<table><tr><td>1<td><pre>2</table><script type=application/ld+json>{\"a\":[1]}</script>"},
    {"application/xml",
     "<!DOCTYPE a [<!ENTITY e 'f'>]><?p i?><a xmlns:m='u'><m:b m:c='d'>&e;</m:b><b/></a>"},
    {"application/json", "{\"a\":[1,{\"b\":\"\\u00e9\",\"a\":null}],\"b\":-2e3}"},
};

static void require(bool condition) {
    if (!condition)
        abort();
}

static void run(Preview *preview, const char *content_type, const char *body, size_t length) {
    Page page = {"http://site.test/a/b", content_type, body, length};
    PreviewResult result;
    if (!Preview_run(preview, &page, true, &result, NULL))
        return;
    Json json = {0};
    require(g_utf8_validate(result.value, -1, NULL));
    require(Json_parse(&json, result.value, strlen(result.value), NULL));
    Json_release(&json);
    for (size_t i = 0; i < result.line_count; i++)
        require(g_utf8_validate(result.lines[i].text, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *input = (const char *)data;
    g_autofree char *text = g_strndup(input, size);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 3);
    if (!lines[0])
        return 0;
    Digester digester = {0};
    Digester_hash(&digester, input, size);
    Digester_release(&digester);

    g_autoptr(GError) error = NULL;
    g_autoptr(Preview) preview =
        Preview_new(lines[0], lines[1] && *lines[1] ? lines[1] : NULL, &error);
    require(!preview == (error != NULL));
    if (!preview)
        return 0;
    size_t body = lines[1] && lines[2] ? strlen(lines[0]) + strlen(lines[1]) + 2 : size;
    for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
        if (body < size)
            run(preview, SAMPLES[i][0], input + body, size - body);
        else
            run(preview, SAMPLES[i][0], SAMPLES[i][1], strlen(SAMPLES[i][1]));
    }
    return 0;
}
