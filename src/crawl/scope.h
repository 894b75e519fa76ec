// Where a crawl may go and where its secrets may go, as the given URLs define it. Any thread.
#pragma once

#include "settings/settings.h"
#include "store/store.h"

typedef struct Scope Scope;

typedef enum {
    ROOT_SECRETS = 1 << 0,  // the user named this origin
    ROOT_FOLDER = 1 << 1,   // remember the folder too, for --scope path
    ROOT_ANSWERED = 1 << 2, // the URL gave a page, so its last segment is no folder's name
} RootFlags;

Scope *Scope_new(void);
void Scope_free(Scope *scope);

// All URLs here are clean.
void Scope_add(Scope *scope, const char *url, unsigned flags);
bool Scope_holds(Scope *scope, ScopeKind kind, const char *url);
bool Scope_may_have_secrets(Scope *scope, const char *url);

// The "user:password" that a given URL was written with, for its origin. It is never stored.
void Scope_add_login(Scope *scope, const char *url, const char *login);
const char *Scope_login(Scope *scope, const char *url); // lasts as long as the scope
bool Scope_has_logins(Scope *scope);

// Stores the roots that were added since the last call.
void Scope_save(Scope *scope, Store *store);
// Takes in a stored fact, if it is a root.
void Scope_learn(Scope *scope, const char *key, const char *value);
