#include "crawl/scope.h"

#include "crawl/facts.h"
#include "page/url.h"

#include <libpsl.h>
#include <pthread.h>
#include <stdatomic.h>

struct Scope {
    pthread_rwlock_t lock;
    GStringChunk *strings;
    GHashTable *roots;   // as stored, to whether secrets may go there
    GHashTable *sites;   // "host:port" without www., alone and followed by each folder
    GHashTable *domains; // registrable
    GHashTable *secret_origins;
    GHashTable *logins; // by origin
    GPtrArray *unsaved; // roots
    atomic_bool has_logins;
};

static GHashTable *new_table(void) {
    return g_hash_table_new(g_str_hash, g_str_equal);
}

Scope *Scope_new(void) {
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){.strings = g_string_chunk_new(4096),
                     .roots = new_table(),
                     .sites = new_table(),
                     .domains = new_table(),
                     .secret_origins = new_table(),
                     .logins = new_table(),
                     .unsaved = g_ptr_array_new()};
    pthread_rwlock_init(&scope->lock, NULL);
    return scope;
}

void Scope_free(Scope *scope) {
    GHashTable *tables[] = {scope->roots, scope->sites, scope->domains, scope->secret_origins,
                            scope->logins};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_ptr_array_unref(scope->unsaved);
    g_string_chunk_free(scope->strings);
    pthread_rwlock_destroy(&scope->lock);
    g_free(scope);
}

static Url split(const char *url) {
    return Url_split(url, strlen(url));
}

// www.com is a site of its own.
static size_t after_www(const Url *url) {
    size_t rest = url->host + strlen("www.");
    bool has_www = g_str_has_prefix(url->text + url->host, "www.") &&
                   (memchr(url->text + rest, '.', url->host_end - rest) ||
                    g_str_has_prefix(url->text + rest, "localhost"));
    return has_www ? rest : url->host;
}

static char *site_up_to(const Url *url, size_t end) {
    size_t start = after_www(url);
    return g_strndup(url->text + start, end - start);
}

static char *origin_of(const Url *url, bool https) {
    size_t start = after_www(url);
    return g_strdup_printf("%s%.*s", https ? "https://" : "http://", (int)(url->path - start),
                           url->text + start);
}

static char *domain_of(const Url *url) {
    g_autofree char *name = g_strndup(url->text + url->host, url->host_end - url->host);
    bool is_address = name[0] == '[' || g_hostname_is_ip_address(name);
    const char *domain = is_address ? NULL : psl_registrable_domain(psl_builtin(), name);
    return g_strdup(domain ? domain : name);
}

static void keep(Scope *scope, GHashTable *set, char *owned) {
    if (!g_hash_table_contains(set, owned))
        g_hash_table_add(set, g_string_chunk_insert(scope->strings, owned));
    g_free(owned);
}

static bool knows(const Scope *scope, const char *root, bool secrets) {
    void *has_secrets;
    return g_hash_table_lookup_extended(scope->roots, root, NULL, &has_secrets) &&
           (has_secrets || !secrets);
}

// A root is an origin, with or without a folder.
static void add_root(Scope *scope, const char *root, bool secrets, bool save) {
    pthread_rwlock_wrlock(&scope->lock);
    if (!knows(scope, root, secrets)) {
        char *kept = g_string_chunk_insert(scope->strings, root);
        g_hash_table_insert(scope->roots, kept, GINT_TO_POINTER(secrets));
        if (save)
            g_ptr_array_add(scope->unsaved, kept);
        g_autofree char *with_path = g_strconcat(root, "/", NULL);
        Url url = split(with_path);
        keep(scope, scope->sites, site_up_to(&url, url.path));
        keep(scope, scope->sites, site_up_to(&url, url.length - 1));
        keep(scope, scope->domains, domain_of(&url));
        if (secrets) {
            keep(scope, scope->secret_origins, origin_of(&url, url.https));
            keep(scope, scope->secret_origins, origin_of(&url, true));
        }
    }
    pthread_rwlock_unlock(&scope->lock);
}

// /docs is often a folder typed without its slash. Only its answer can tell that it is a page in /.
static char *folder_of(const Url *url, bool answered) {
    const char *end = url->text + url->query;
    const char *name = (const char *)memrchr(url->text, '/', url->query) + 1;
    if (answered || name == end || memchr(name, '.', (size_t)(end - name)))
        return g_strndup(url->text, (size_t)(name - url->text));
    return g_strdup_printf("%.*s/", (int)url->query, url->text);
}

void Scope_add(Scope *scope, const char *url, unsigned flags) {
    Url parts = split(url);
    g_autofree char *root =
        flags & ROOT_FOLDER ? folder_of(&parts, flags & ROOT_ANSWERED) : g_strndup(url, parts.path);
    add_root(scope, root, flags & ROOT_SECRETS, true);
}

static void *look_up(Scope *scope, GHashTable *table, char *owned_key) {
    pthread_rwlock_rdlock(&scope->lock);
    void *found = g_hash_table_lookup(table, owned_key);
    pthread_rwlock_unlock(&scope->lock);
    g_free(owned_key);
    return found;
}

static bool holds_folder(Scope *scope, const Url *url) {
    for (size_t end = url->path; end < url->query; end++) {
        if (url->text[end] == '/' && look_up(scope, scope->sites, site_up_to(url, end + 1)))
            return true;
    }
    return false;
}

bool Scope_holds(Scope *scope, ScopeKind kind, const char *url) {
    Url parts = split(url);
    if (kind == SCOPE_ANY)
        return true;
    if (kind == SCOPE_DOMAIN)
        return look_up(scope, scope->domains, domain_of(&parts));
    return look_up(scope, scope->sites, site_up_to(&parts, parts.path)) &&
           (kind == SCOPE_HOST || holds_folder(scope, &parts));
}

bool Scope_may_have_secrets(Scope *scope, const char *url) {
    Url parts = split(url);
    return look_up(scope, scope->secret_origins, origin_of(&parts, parts.https));
}

void Scope_add_login(Scope *scope, const char *url, const char *login) {
    Url parts = split(url);
    g_autofree char *origin = origin_of(&parts, parts.https);
    g_autofree char *secure = origin_of(&parts, true);
    pthread_rwlock_wrlock(&scope->lock);
    char *kept = g_string_chunk_insert_const(scope->strings, login);
    g_hash_table_insert(scope->logins, g_string_chunk_insert_const(scope->strings, origin), kept);
    g_hash_table_insert(scope->logins, g_string_chunk_insert_const(scope->strings, secure), kept);
    scope->has_logins = true;
    pthread_rwlock_unlock(&scope->lock);
}

const char *Scope_login(Scope *scope, const char *url) {
    if (!scope->has_logins)
        return NULL;
    Url parts = split(url);
    return look_up(scope, scope->logins, origin_of(&parts, parts.https));
}

bool Scope_has_logins(Scope *scope) {
    return scope->has_logins;
}

void Scope_save(Scope *scope, Store *store) {
    pthread_rwlock_wrlock(&scope->lock);
    for (guint i = 0; i < scope->unsaved->len; i++) {
        const char *root = scope->unsaved->pdata[i];
        g_autofree char *key = g_strconcat(FACT_ROOT, root, NULL);
        Store_put_fact(store, key, g_hash_table_lookup(scope->roots, root) ? "secrets" : "plain");
    }
    g_ptr_array_set_size(scope->unsaved, 0);
    pthread_rwlock_unlock(&scope->lock);
}

void Scope_learn(Scope *scope, const char *key, const char *value) {
    const char *root = Fact_suffix(key, FACT_ROOT);
    if (root && strstr(root, "://"))
        add_root(scope, root, g_str_equal(value, "secrets"), false);
}
