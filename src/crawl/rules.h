// The settings as they stood at one moment, with what follows from them. Never changed, so that any
// thread may hold a counted reference; a change makes new rules.
#pragma once

#include "page/reader.h"
#include "settings/settings.h"
#include "store/record.h"

typedef struct {
    _Atomic unsigned references;
    Settings *settings;
    GPtrArray *include, *exclude; // GRegex
    GPtrArray *plain_params;      // part of each given URL
    GPtrArray *secret_params;     // added only on the wire
    uint32_t depth;               // as the user means it
    uint32_t stored_depth;        // one more when the links of the last pages are checked
    uint64_t recipe;              // identifies the fields; 0 without any
    unsigned page_traits;         // of a given URL, or one that a plain link leads to
    const char *method;           // for given URLs; NULL for a plain GET
    bool keeps_bodies;
    bool has_credentials;
} Rules;

// Copies the settings. A selector or expression that does not compile is ERROR_USAGE.
Rules *Rules_new(const Settings *settings, GError **error);
Rules *Rules_ref(Rules *rules);
void Rules_unref(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, Rules_unref)

PageReader *Rules_new_reader(const Rules *rules, GError **error);
const char *Rules_agent(const Rules *rules);

// Whether --include and --exclude let a discovered URL through.
bool Rules_admit(const Rules *rules, const char *url);

// Compiles an expression on URLs.
GRegex *Filter_compile(const char *expression, GError **error);
bool Filter_any_matches(const GPtrArray *filters, const char *url);
