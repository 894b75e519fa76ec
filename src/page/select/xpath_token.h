// The words of XPath 1.0, for its planner. Functions that take `out` append what they read, as
// libxml2 is to see it. Any thread.
#pragma once

#include "page/select/xpath_plan.h"

typedef struct {
    const char *name;
    bool spreads;   // it can lead from one node to several
    bool converges; // it can lead from several nodes to one
    bool runs_on;   // it goes forwards, perhaps a long way
    StageSkip skip;
} XPathAxis;

typedef struct {
    const char *token;
    bool logical; // it gives a boolean, not a number
    bool compares;
} XPathOperator;

const XPathAxis *XPathAxis_named(const char *name);

bool XPath_at_step(Cursor *cursor);
size_t XPath_function_name_length(const Cursor *cursor); // 0 unless a call comes next

const XPathAxis *XPath_read_axis(Cursor *cursor); // the child axis if none is written
bool XPath_read_node_test(Cursor *cursor, GString *out);
bool XPath_read_literal(Cursor *cursor, GString *out);

bool XPath_take_number(Cursor *cursor, GString *out);
const XPathOperator *XPath_take_operator(Cursor *cursor);
