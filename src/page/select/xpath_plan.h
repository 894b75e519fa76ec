// Checks an XPath expression, and rewrites it into one that libxml2 evaluates in linear time.
//
// libxml2 compiles unknown functions and variables without complaint. It also removes duplicates
// by comparing every pair of nodes, in a union and in a step such as //li//a or //td/.. that can
// reach one node from several. The plan hands those to two functions of xpath.c instead:
//     a | b    becomes  own-union(a, b)
//     a//b     becomes  own-stage(a, 0), where stage 0 is descendant::b
// Others, own-check-time and own-pay-for-..., go where an expression could run away unseen.
// Any thread.
#pragma once

#include "page/select/cursor.h"
#include "page/select/match.h"

// Which starting nodes a stage may skip, because another one reaches all that they would.
typedef enum { SKIP_NONE, SKIP_NESTED, SKIP_LATER_SIBLINGS, SKIP_EARLIER_SIBLINGS } StageSkip;

typedef struct {
    char *step;
    StageSkip skip;
} XPathStage;

typedef struct {
    GString *expression;
    GArray *stages;
    bool absolute;    // it gives the same from every context node
    const char *hint; // a likely cause of never matching, or NULL
} XPathPlan;

// Reads to the end of the cursor's text. With SELECT_IN_ITEMS in `flags`, a path that starts with
// // looks inside the context node. Release the plan whether or not this succeeds.
bool XPathPlan_make(XPathPlan *plan, Cursor cursor, unsigned flags);
void XPathPlan_release(XPathPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(XPathPlan, XPathPlan_release)
