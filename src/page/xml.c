#include "page/xml.h"

#include "base/error.h"
#include "base/format.h"
#include "base/hash.h"
#include "page/key_table.h"
#include "page/node.h"
#include "page/xml_ampersands.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <pthread.h>

enum { MAX_TAGS_AND_ATTRIBUTES = 2000000 };

static void ignore_message(void *context G_GNUC_UNUSED, const char *format G_GNUC_UNUSED, ...) {
}

void Xml_silence(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    xmlSetGenericErrorFunc(NULL, ignore_message);
}

// Declares every entity as an internal one, so that one that names a file or a URL is empty.
static void declare_entity(void *parser, const xmlChar *name, int type,
                           const xmlChar *public_id G_GNUC_UNUSED,
                           const xmlChar *system_id G_GNUC_UNUSED, xmlChar *content) {
    bool parameter = type == XML_INTERNAL_PARAMETER_ENTITY || type == XML_EXTERNAL_PARAMETER_ENTITY;
    xmlChar nothing[] = "";
    xmlSAX2EntityDecl(parser, name,
                      parameter ? XML_INTERNAL_PARAMETER_ENTITY : XML_INTERNAL_GENERAL_ENTITY, NULL,
                      NULL, content ? content : nothing);
}

static bool has_prefix(const xmlNode *element) {
    return element->ns && element->ns->prefix;
}

// The same for all elements of one name under parents of one name.
static uint64_t role_of(const xmlNode *element) {
    const char *parent = Node_is_element(element->parent) ? Node_name(element->parent) : "";
    return Hash_bytes(parent, strlen(parent)) * 31 +
           Hash_bytes(element->name, strlen(Node_name(element)));
}

// Takes nodes out of their namespaces, leaving the prefix for Node_prefix. An element such as RSS's
// <atom:link> stays in its own, so that it is not mistaken for the plain <link> beside it.
static void drop_namespaces(xmlNode *root) {
    KeyTable plain_roles = {0};
    for (xmlNode *node = root; node; node = Node_next(node, root))
        if (Node_is_element(node) && !has_prefix(node))
            KeyTable_add(&plain_roles, role_of(node));

    for (xmlNode *node = root; node; node = Node_next(node, root)) {
        if (!Node_is_element(node))
            continue;
        node->_private = node->ns ? (void *)node->ns->prefix : NULL;
        if (!has_prefix(node) || !KeyTable_has(&plain_roles, role_of(node)))
            node->ns = NULL;
        for (xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
            attribute->_private = attribute->ns ? (void *)attribute->ns->prefix : NULL;
            attribute->ns = NULL;
        }
    }
    KeyTable_release(&plain_roles);
}

static bool is_too_large(const char *text, size_t length) {
    if (length <= MAX_TAGS_AND_ATTRIBUTES)
        return false;
    size_t marks = 0;
    for (size_t i = 1; i < length; i++)
        marks += (text[i - 1] == '<' && text[i] != '/') ||
                 (text[i - 1] == '=' && (text[i] == '"' || text[i] == '\''));
    return marks > MAX_TAGS_AND_ATTRIBUTES || length > INT_MAX;
}

int Xml_skip_blank_start(const char **text, size_t *length) {
    static const char MARK[] = "\uFEFF";
    for (int lines = 0;;) {
        bool is_mark = *length >= strlen(MARK) && memcmp(*text, MARK, strlen(MARK)) == 0;
        if (!is_mark && (*length == 0 || !g_ascii_isspace(**text)))
            return lines;
        lines += **text == '\n';
        size_t step = is_mark ? strlen(MARK) : 1;
        *text += step;
        *length -= step;
    }
}

// libxml2 goes on after a fault, and its last one is seldom near the cause.
typedef struct {
    int line;
    char *words;
} FirstFault;

static void note_fault(void *parser, XmlFault *fault) {
    FirstFault *first = ((xmlParserCtxt *)parser)->_private;
    if (!first->words && (fault->level == XML_ERR_FATAL || fault->code == XML_ERR_NO_MEMORY))
        *first =
            (FirstFault){fault->line, g_utf8_make_valid(fault->message ? fault->message : "", -1)};
}

xmlDoc *Xml_parse(const char *text, size_t length, GError **error) {
    g_autoptr(GString) mended = Xml_mend_ampersands(&text, &length);
    if (is_too_large(text, length)) {
        Error_set(error, ERROR_FAILURE, "the XML has more than %s tags and attributes",
                  Format_count(MAX_TAGS_AND_ATTRIBUTES).text);
        return NULL;
    }
    int skipped_lines = Xml_skip_blank_start(&text, &length);
    FirstFault fault = {.line = 1};
    Xml_silence();
    xmlParserCtxt *parser = xmlNewParserCtxt();
    parser->_private = &fault;
    parser->sax->serror = note_fault;
    parser->sax->entityDecl = declare_entity;
    parser->sax->externalSubset = NULL;
    xmlDoc *tree = xmlCtxtReadMemory(parser, text, (int)length, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_NOCDATA |
                                         XML_PARSE_IGNORE_ENC);
    // After a text that is too long, libxml2 stops and returns the tree so far.
    if (tree && parser->errNo == XML_ERR_NO_MEMORY)
        g_clear_pointer(&tree, xmlFreeDoc);
    if (tree) {
        drop_namespaces(xmlDocGetRootElement(tree));
        xmlXPathOrderDocElems(tree);
    } else {
        Error_set(error, ERROR_FAILURE, "malformed XML on line %d: %s", skipped_lines + fault.line,
                  fault.words ? g_strchomp(fault.words) : "it is empty");
    }
    g_free(fault.words);
    xmlFreeParserCtxt(parser);
    return tree;
}
