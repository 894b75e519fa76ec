#include "page/html/names.h"

#include "page/html/unescape.h"

#include <pthread.h>
#include <xxhash.h>

enum { MOST_WEIGHT_KEPT = 512 << 10 };

// clang-format off
static const char *const svg_elements[] = {
    "altGlyph", "altGlyphDef", "altGlyphItem", "animateColor", "animateMotion", "animateTransform",
    "clipPath", "feBlend", "feColorMatrix", "feComponentTransfer", "feComposite",
    "feConvolveMatrix", "feDiffuseLighting", "feDisplacementMap", "feDistantLight", "feDropShadow",
    "feFlood", "feFuncA", "feFuncB", "feFuncG", "feFuncR", "feGaussianBlur", "feImage", "feMerge",
    "feMergeNode", "feMorphology", "feOffset", "fePointLight", "feSpecularLighting", "feSpotLight",
    "feTile", "feTurbulence", "foreignObject", "glyphRef", "linearGradient", "radialGradient",
    "textPath",
};

static const char *const svg_attributes[] = {
    "attributeName", "attributeType", "baseFrequency", "baseProfile", "calcMode", "clipPathUnits",
    "diffuseConstant", "edgeMode", "filterUnits", "glyphRef", "gradientTransform", "gradientUnits",
    "kernelMatrix", "kernelUnitLength", "keyPoints", "keySplines", "keyTimes", "lengthAdjust",
    "limitingConeAngle", "markerHeight", "markerUnits", "markerWidth", "maskContentUnits",
    "maskUnits", "numOctaves", "pathLength", "patternContentUnits", "patternTransform",
    "patternUnits", "pointsAtX", "pointsAtY", "pointsAtZ", "preserveAlpha", "preserveAspectRatio",
    "primitiveUnits", "refX", "refY", "repeatCount", "repeatDur", "requiredExtensions",
    "requiredFeatures", "specularConstant", "specularExponent", "spreadMethod", "startOffset",
    "stdDeviation", "stitchTiles", "surfaceScale", "systemLanguage", "tableValues", "targetX",
    "targetY", "textLength", "viewBox", "viewTarget", "xChannelSelector", "yChannelSelector",
    "zoomAndPan",
};
// clang-format on

// Secret, so that no page can choose names that collide.
static uint64_t hash_seed;

static void choose_seed(void) {
    hash_seed = (uint64_t)g_random_int() << 32 | g_random_int();
}

static guint hash_name(const void *text) {
    return (guint)XXH3_64bits_withSeed(text, strlen(text), hash_seed);
}

Name *Names_intern(Names *names, Slice written) {
    Arena before = names->arena;
    char *text = Arena_string(&names->arena, Html_unescape(written, TEXT_RAW, &names->arena));
    for (char *at = text; *at; at++)
        *at = Byte_lower(*at);
    Name *name = g_hash_table_lookup(names->table, text);
    if (name && before.used == names->arena.used) {
        names->arena = before;
        return name;
    }
    names->weight += Slice_length(written) + sizeof *name;
    if (!name) {
        name = Arena_take(&names->arena, sizeof *name);
        *name = (Name){.text = text};
        g_hash_table_insert(names->table, text, name);
    }
    return name;
}

void Names_prepare(Names *names) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (names->table)
        return;
    pthread_once(&once, choose_seed);
    memset(names, 0, sizeof *names);
    names->table = g_hash_table_new(hash_name, g_str_equal);
    for (int tag = TAG_OTHER + 1; tag < TAG_COUNT; tag++) {
        names->tags[tag].text = tag_infos[tag].name;
        g_hash_table_insert(names->table, (char *)tag_infos[tag].name, &names->tags[tag]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(svg_elements); i++)
        Names_intern(names, Slice_of(svg_elements[i]))->svg_element = svg_elements[i];
    for (size_t i = 0; i < G_N_ELEMENTS(svg_attributes); i++)
        Names_intern(names, Slice_of(svg_attributes[i]))->svg_attribute = svg_attributes[i];
    Names_intern(names, Slice_of("definitionurl"))->mathml_attribute = "definitionURL";
}

void Names_trim(Names *names) {
    if (names->weight > MOST_WEIGHT_KEPT)
        Names_free(names);
}

void Names_free(Names *names) {
    g_clear_pointer(&names->table, g_hash_table_unref);
    Arena_free(&names->arena);
}
