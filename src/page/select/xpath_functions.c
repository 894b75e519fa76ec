#include "page/select/xpath_functions.h"

#include "page/node.h"

#include <libxml/xpathInternals.h>

// The planner has checked the number of arguments, so the functions here do not.

typedef xmlXPathParserContext Call;

typedef xmlChar Argument;
static void Argument_free(Argument *argument) {
    xmlFree(argument);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Argument, Argument_free)

static const char *text_of(const Argument *argument) {
    return argument ? (const char *)argument : "";
}

static void return_boolean(Call *call, bool value) {
    valuePush(call, xmlXPathNewBoolean(value));
}

bool XPath_has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    while (*list) {
        const char *start = list;
        while (*list && !g_ascii_isspace(*list))
            list++;
        if (length > 0 && (size_t)(list - start) == length && memcmp(start, word, length) == 0)
            return true;
        list += *list != '\0';
    }
    return false;
}

static void has_word(Call *call, int count G_GNUC_UNUSED) {
    g_autoptr(Argument) word = xmlXPathPopString(call);
    g_autoptr(Argument) list = xmlXPathPopString(call);
    return_boolean(call, XPath_has_word(text_of(list), text_of(word)));
}

static void has_class(Call *call, int count G_GNUC_UNUSED) {
    g_autoptr(Argument) word = xmlXPathPopString(call);
    const char *classes = Node_attribute(call->context->node, "class");
    return_boolean(call, classes && XPath_has_word(classes, text_of(word)));
}

static void ends_with(Call *call, int count G_GNUC_UNUSED) {
    g_autoptr(Argument) suffix = xmlXPathPopString(call);
    g_autoptr(Argument) text = xmlXPathPopString(call);
    return_boolean(call, g_str_has_suffix(text_of(text), text_of(suffix)));
}

static void lower_case(Call *call, int count G_GNUC_UNUSED) {
    g_autoptr(Argument) text = xmlXPathPopString(call);
    g_autofree char *lower = g_ascii_strdown(text_of(text), -1);
    valuePush(call, xmlXPathNewCString(lower));
}

static void qualified_name(Call *call, int count G_GNUC_UNUSED) {
    const xmlNode *node = call->context->node;
    bool named = node->type == XML_ELEMENT_NODE || node->type == XML_ATTRIBUTE_NODE;
    const char *prefix = named ? Node_prefix(node) : NULL;
    g_autofree char *joined = prefix ? g_strconcat(prefix, ":", Node_name(node), NULL) : NULL;
    const char *plain = named ? Node_name(node) : "";
    valuePush(call, xmlXPathNewCString(joined ? joined : plain));
}

// libxml2's own knows only xml:lang in its namespace.
static void lang(Call *call, int count G_GNUC_UNUSED) {
    g_autoptr(Argument) wanted = xmlXPathPopString(call);
    const char *language = NULL;
    for (const xmlNode *node = call->context->node; node && !language; node = node->parent)
        language = Node_attribute(node, "lang");
    size_t length = strlen(text_of(wanted));
    return_boolean(call, language && !g_ascii_strncasecmp(language, text_of(wanted), length) &&
                             (language[length] == '\0' || language[length] == '-'));
}

typedef enum { FROM_END = 1 << 0, OF_TYPE = 1 << 1 } Counting; // fits below a node's address

// Numbers all of an element's siblings at once, so that a long list is counted only once.
static uint32_t position_of(xmlXPathContext *context, const xmlNode *element, unsigned counting) {
    KeyTable *positions = context->funcLookupData;
    if (!KeyTable_has(positions, (uintptr_t)element | counting)) {
        bool backwards = counting & FROM_END;
        uint32_t position = 0;
        for (const xmlNode *node = backwards ? element->parent->last : element->parent->children;
             node; node = backwards ? node->prev : node->next) {
            context->opCount++;
            if (counting & OF_TYPE ? Node_is(node, Node_name(element)) : Node_is_element(node))
                *KeyTable_at(positions, (uintptr_t)node | counting) = ++position;
        }
    }
    return *KeyTable_at(positions, (uintptr_t)element | counting);
}

static int64_t pop_integer(Call *call) {
    double number = xmlXPathPopNumber(call);
    return number > INT32_MIN && number < INT32_MAX ? (int64_t)number : INT32_MAX;
}

// Whether the position is step * n + offset for some n from 0.
static void nth(Call *call, unsigned counting) {
    int64_t offset = pop_integer(call);
    int64_t step = pop_integer(call);
    if (!Node_is_element(call->context->node)) {
        return_boolean(call, false);
        return;
    }
    int64_t distance = position_of(call->context, call->context->node, counting) - offset;
    return_boolean(call, step ? distance % step == 0 && distance / step >= 0 : distance == 0);
}

static void nth_child(Call *call, int count G_GNUC_UNUSED) {
    nth(call, 0);
}

static void nth_last_child(Call *call, int count G_GNUC_UNUSED) {
    nth(call, FROM_END);
}

static void nth_of_type(Call *call, int count G_GNUC_UNUSED) {
    nth(call, OF_TYPE);
}

static void nth_last_of_type(Call *call, int count G_GNUC_UNUSED) {
    nth(call, OF_TYPE | FROM_END);
}

#define NUMBER XPATH_TYPE_NUMBER
#define OTHER XPATH_TYPE_OTHER

static const XPathFunction FUNCTIONS[] = {
    {"boolean", 1, 1, OTHER, false, NULL},
    {"ceiling", 1, 1, NUMBER, false, NULL},
    {"concat", 2, UINT_MAX, OTHER, false, NULL},
    {"contains", 2, 2, OTHER, false, NULL},
    {"count", 1, 1, NUMBER, true, NULL},
    {"ends-with", 2, 2, OTHER, false, ends_with},
    {"false", 0, 0, OTHER, false, NULL},
    {"floor", 1, 1, NUMBER, false, NULL},
    {"has-class", 1, 1, OTHER, false, has_class},
    {"has-word", 2, 2, OTHER, false, has_word},
    {"lang", 1, 1, OTHER, false, lang},
    {"last", 0, 0, NUMBER, false, NULL},
    {"local-name", 0, 1, OTHER, true, NULL},
    {"lower-case", 1, 1, OTHER, false, lower_case},
    {"name", 0, 1, OTHER, true, NULL},
    {"namespace-uri", 0, 1, OTHER, true, NULL},
    {"normalize-space", 0, 1, OTHER, false, NULL},
    {"not", 1, 1, OTHER, false, NULL},
    {"nth-child", 2, 2, OTHER, false, nth_child},
    {"nth-last-child", 2, 2, OTHER, false, nth_last_child},
    {"nth-last-of-type", 2, 2, OTHER, false, nth_last_of_type},
    {"nth-of-type", 2, 2, OTHER, false, nth_of_type},
    {"number", 0, 1, NUMBER, false, NULL},
    {"position", 0, 0, NUMBER, false, NULL},
    {"qualified-name", 0, 0, OTHER, false, qualified_name},
    {"round", 1, 1, NUMBER, false, NULL},
    {"starts-with", 2, 2, OTHER, false, NULL},
    {"string", 0, 1, OTHER, false, NULL},
    {"string-length", 0, 1, NUMBER, false, NULL},
    {"substring", 2, 3, OTHER, false, NULL},
    {"substring-after", 2, 2, OTHER, false, NULL},
    {"substring-before", 2, 2, OTHER, false, NULL},
    {"sum", 1, 1, NUMBER, true, NULL},
    {"translate", 3, 3, OTHER, false, NULL},
    {"true", 0, 0, OTHER, false, NULL},
};

const XPathFunction *XPathFunction_find(const char *name, size_t length) {
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
        if (strncmp(FUNCTIONS[i].name, name, length) == 0 && !FUNCTIONS[i].name[length])
            return &FUNCTIONS[i];
    return NULL;
}

void XPathFunction_register_all(xmlXPathContext *context, KeyTable *positions) {
    context->funcLookupData = positions;
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
        if (FUNCTIONS[i].body) {
            g_autofree char *name = g_strconcat(OWN_PREFIX, FUNCTIONS[i].name, NULL);
            xmlXPathRegisterFunc(context, (const xmlChar *)name, FUNCTIONS[i].body);
        }
}
