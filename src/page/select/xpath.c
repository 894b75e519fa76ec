#include "page/select/xpath.h"

#include "base/error.h"
#include "page/node.h"
#include "page/select/allowance.h"
#include "page/select/xpath_functions.h"
#include "page/select/xpath_plan.h"
#include "page/xml.h"

#include <libxml/xpathInternals.h>

enum { STEPS_FOR_ANY_PAGE = 50000000, STEPS_PER_BYTE = 16, PAIRS_PER_STEP = 16 };

typedef struct {
    xmlXPathCompExpr *step;
    StageSkip skip;
    KeyTable seen; // each has its own, since a stage can run inside another's predicate
} Stage;

struct XPath {
    xmlXPathContext *context;
    xmlXPathCompExpr *expression;
    Stage *stages;
    size_t stage_count;
    KeyTable united, positions;
    Allowance allowance;
    xmlXPathObject *result; // owns the last run's string
    bool absolute;
    const char *hint;
};

static int size_of(const xmlNodeSet *nodes) {
    return nodes ? nodes->nodeNr : 0;
}

static void add_unseen(xmlXPathParserContext *call, xmlNodeSet *all, const xmlNodeSet *nodes,
                       KeyTable *seen) {
    for (int i = 0; i < size_of(nodes) && !call->error; i++)
        if (KeyTable_add(seen, (uintptr_t)nodes->nodeTab[i]) &&
            xmlXPathNodeSetAddUnique(all, nodes->nodeTab[i]) < 0)
            call->error = XPATH_MEMORY_ERROR;
}

// libxml2 puts what these two return in document order wherever the order matters.
static void run_union(xmlXPathParserContext *call, int count) {
    XPath *xpath = call->context->userData;
    xmlNodeSet *all = xmlXPathNodeSetCreate(NULL);
    KeyTable_empty(&xpath->united);
    for (int i = 0; i < count; i++) {
        xmlNodeSet *nodes = xmlXPathPopNodeSet(call);
        add_unseen(call, all, nodes, &xpath->united);
        xmlXPathFreeNodeSet(nodes);
    }
    valuePush(call, xmlXPathWrapNodeSet(all));
}

// Whether an earlier start has already reached all that this one would.
static bool is_covered(Stage *stage, const xmlNode *start, const xmlNode **outermost) {
    if (stage->skip == SKIP_NONE || !Node_is_element(start))
        return false;
    if (stage->skip != SKIP_NESTED) // the low bit tells a parent from a node that was reached
        return !KeyTable_add(&stage->seen, (uintptr_t)start->parent | 1);
    for (const xmlNode *above = start->parent; above; above = above->parent)
        if (above == *outermost)
            return true;
    *outermost = start;
    return false;
}

static void run_stage(xmlXPathParserContext *call, int count G_GNUC_UNUSED) {
    xmlXPathContext *context = call->context;
    Stage *stage = &((XPath *)context->userData)->stages[(size_t)xmlXPathPopNumber(call)];
    xmlNodeSet *starts = xmlXPathPopNodeSet(call);
    xmlNodeSet *all = xmlXPathNodeSetCreate(NULL);
    xmlNode *caller_node = context->node;
    int caller_depth = context->depth;
    const xmlNode *outermost = NULL;

    KeyTable_empty(&stage->seen);
    for (int i = 0, size = size_of(starts); i < size && !call->error; i++) {
        context->node = starts->nodeTab[stage->skip == SKIP_EARLIER_SIBLINGS ? size - 1 - i : i];
        if (is_covered(stage, context->node, &outermost))
            continue;
        xmlXPathObject *reached = xmlXPathCompiledEval(stage->step, context);
        if (reached)
            add_unseen(call, all, reached->nodesetval, &stage->seen);
        else
            call->error = XPATH_OP_LIMIT_EXCEEDED;
        xmlXPathFreeObject(reached);
    }
    context->node = caller_node;
    context->depth = caller_depth;
    xmlXPathFreeNodeSet(starts);
    valuePush(call, xmlXPathWrapNodeSet(all));
}

// These two are always true, and bound the work that libxml2 does not count as steps.
static void run_check_time(xmlXPathParserContext *call, int count G_GNUC_UNUSED) {
    if (Allowance_is_spent(&((XPath *)call->context->userData)->allowance))
        call->error = XPATH_OP_LIMIT_EXCEEDED;
    valuePush(call, xmlXPathNewBoolean(true));
}

// To sort a text or a comment, libxml2 walks back to the nearest element.
static void run_pay_for_sorting(xmlXPathParserContext *call, int count G_GNUC_UNUSED) {
    for (const xmlNode *node = call->context->node; node && !Node_is_element(node);
         node = node->prev)
        call->context->opCount++;
    valuePush(call, xmlXPathNewBoolean(true));
}

// To compare two sets, libxml2 tries every pair. This leaves its argument, the right-hand set, on
// the stack, where the left-hand one lies beneath it.
static void run_pay_for_pairs(xmlXPathParserContext *call, int count G_GNUC_UNUSED) {
    unsigned long pairs = 1;
    for (int i = MAX(call->valueNr - 2, 0); i < call->valueNr; i++)
        pairs *= (unsigned long)size_of(call->valueTab[i]->nodesetval);
    call->context->opCount += pairs / PAIRS_PER_STEP;
    if (call->context->opCount > call->context->opLimit)
        call->error = XPATH_OP_LIMIT_EXCEEDED;
}

static xmlXPathContext *new_context(XPath *xpath) {
    xmlXPathContext *context = xmlXPathNewContext(NULL);
    context->userData = xpath;
    xmlXPathContextSetCache(context, 1, -1, 0);
    XPathFunction_register_all(context, &xpath->positions);
    xmlXPathRegisterFunc(context, (const xmlChar *)OWN_PREFIX "union", run_union);
    xmlXPathRegisterFunc(context, (const xmlChar *)OWN_PREFIX "stage", run_stage);
    xmlXPathRegisterFunc(context, (const xmlChar *)OWN_PREFIX "check-time", run_check_time);
    xmlXPathRegisterFunc(context, (const xmlChar *)OWN_PREFIX "pay-for-sorting",
                         run_pay_for_sorting);
    xmlXPathRegisterFunc(context, (const xmlChar *)OWN_PREFIX "pay-for-pairs", run_pay_for_pairs);
    return context;
}

static bool compile(XPath *xpath, const XPathPlan *plan) {
    xpath->stages = g_new0(Stage, plan->stages->len);
    xpath->stage_count = plan->stages->len;
    for (size_t i = 0; i < xpath->stage_count; i++) {
        const XPathStage *planned = &g_array_index(plan->stages, XPathStage, i);
        xpath->stages[i].skip = planned->skip;
        xpath->stages[i].step = xmlXPathCtxtCompile(xpath->context, (const xmlChar *)planned->step);
        if (!xpath->stages[i].step)
            return false;
    }
    xpath->expression = xmlXPathCtxtCompile(xpath->context, (const xmlChar *)plan->expression->str);
    return xpath->expression;
}

XPath *XPath_new(Cursor cursor, unsigned flags) {
    g_auto(XPathPlan) plan;
    if (!XPathPlan_make(&plan, cursor, flags))
        return NULL;
    Xml_silence();
    XPath *xpath = g_new0(XPath, 1);
    xpath->context = new_context(xpath);
    xpath->absolute = plan.absolute;
    xpath->hint = plan.hint;
    if (compile(xpath, &plan))
        return xpath;
    Error_set(cursor.error, ERROR_USAGE,
              "it is too complex, or holds a character that XPath forbids");
    XPath_free(xpath);
    return NULL;
}

void XPath_free(XPath *xpath) {
    if (!xpath)
        return;
    for (size_t i = 0; i < xpath->stage_count; i++) {
        xmlXPathFreeCompExpr(xpath->stages[i].step);
        KeyTable_release(&xpath->stages[i].seen);
    }
    g_free(xpath->stages);
    KeyTable_release(&xpath->united);
    KeyTable_release(&xpath->positions);
    xmlXPathFreeObject(xpath->result);
    xmlXPathFreeCompExpr(xpath->expression);
    xmlXPathFreeContext(xpath->context);
    g_free(xpath);
}

bool XPath_is_absolute(const XPath *xpath) {
    return xpath->absolute;
}

const char *XPath_hint(const XPath *xpath) {
    return xpath->hint;
}

void XPath_begin_page(XPath *xpath, size_t page_length) {
    Xml_silence();
    KeyTable_empty(&xpath->positions);
    xpath->allowance = Allowance_for_page(page_length);
    xpath->context->opCount = 0;
    xpath->context->opLimit = STEPS_FOR_ANY_PAGE + STEPS_PER_BYTE * page_length;
}

static Match match_of_value(const xmlXPathObject *value) {
    if (value->type == XPATH_BOOLEAN)
        return (Match){.kind = MATCH_BOOLEAN, .boolean = value->boolval};
    if (value->type == XPATH_NUMBER)
        return (Match){.kind = MATCH_NUMBER, .number = value->floatval};
    const char *text = value->stringval ? (const char *)value->stringval : "";
    return (Match){.kind = MATCH_TEXT, .text = text, .length = strlen(text)};
}

bool XPath_run(XPath *xpath, xmlNode *context, MatchList *matches, GError **error) {
    xpath->context->doc = context->doc;
    xpath->context->node = context;
    xpath->context->contextSize = xpath->context->proximityPosition = 1;
    xpath->context->depth = 0;
    xmlXPathObject *result = Allowance_is_spent(&xpath->allowance)
                                 ? NULL
                                 : xmlXPathCompiledEval(xpath->expression, xpath->context);
    if (!result)
        return Error_set(error, ERROR_FAILURE, "the selector takes too long on this page");
    if (result->type != XPATH_NODESET) {
        xmlXPathFreeObject(xpath->result);
        xpath->result = result;
        MatchList_add(matches, match_of_value(result));
        return true;
    }
    for (int i = 0; i < size_of(result->nodesetval); i++)
        MatchList_add(matches, (Match){.kind = MATCH_NODE, .node = result->nodesetval->nodeTab[i]});
    xmlXPathFreeObject(result);
    return true;
}
