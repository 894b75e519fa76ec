// Everything a user can set, as plain values. One table (settings/options.h) describes them for the
// command line, job files, the stored crawl, `set` and the manual. A Settings owns its strings and
// belongs to one thread at a time; share it by copying.
#pragma once

#include "base/clock.h"
#include "base/log.h"

#include <glib.h>
#include <stdbool.h>

typedef enum { SCOPE_PATH, SCOPE_HOST, SCOPE_DOMAIN, SCOPE_ANY } ScopeKind;
typedef enum { FORMAT_BY_ENDING, FORMAT_JSON, FORMAT_JSONL, FORMAT_CSV } OutputFormat;

// A number that the user left to crawltop, and a depth of `inf`.
enum { SETTING_AUTO = -1, DEPTH_ENDLESS = 65000 };
enum { SETTINGS_MOST_SLOTS = 20000 };

// Lists hold strings and are never NULL. Other strings are NULL when unset.
typedef struct {
    GPtrArray *urls, *inputs, *sitemaps, *params;
    bool no_patterns;
    char *job;

    int64_t depth; // or SETTING_AUTO
    GPtrArray *follow, *detail, *include, *exclude;
    ScopeKind scope;
    bool check_links;
    int64_t max_pages; // 0: no limit
    Micros max_time;   // 0: no limit

    int64_t concurrency, per_host; // or SETTING_AUTO
    double rate;                   // or SETTING_AUTO; 0: no limit
    Micros delay, timeout, retry_wait, give_up;
    int64_t retries, max_size;
    char *require;
    bool status_only, ignore_robots, allow_private;

    GPtrArray *headers;
    char *user_agent, *user, *cookie, *proxy, *cacert, *method;
    char *data; // the body itself: `@FILE` is read when the option is set
    bool insecure;

    GPtrArray *fields;
    char *each;

    GPtrArray *outputs;
    OutputFormat format;
    bool items, failed, changed;
    char *save;

    char *db, *name;
    bool no_bodies, retry_failed;

    bool no_tui, exit_when_done, ascii, fail;
    char *theme, *log, *metrics;
    LogLevel log_level;
    LogFormat log_format;

    uint64_t given[2]; // a bit for each option that was set, by its place in the table
} Settings;

Settings *Settings_new(void); // the defaults
Settings *Settings_copy(const Settings *settings);
void Settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, Settings_free)

// Sets an option by its long name, as the command line would; errors name the option and the value.
// A repeatable option gains a value, which replaces a header or a field of the same name. An empty
// value restores the default; `NAME:` removes one header and `NAME=` one field. As in curl, a
// `NAME:` that finds no header stays in the list, to keep libcurl from sending its own. A flag is
// `yes` or `no`, and NULL is `yes`. A refused value changes nothing.
bool Settings_set(Settings *settings, const char *name, const char *value, GError **error);
bool Settings_is_given(const Settings *settings, const char *name);
// The value as a user would type it, a line each if repeated, with secrets masked.
// Unset text is "", and SETTING_AUTO is `auto`.
char *Settings_show(const Settings *settings, const char *name);
// Options given in `newer` replace those of `settings`; headers and parameters one by one, by name.
void Settings_override(Settings *settings, const Settings *newer);
// Whether the cookie file and the certificates can be read. Settings_set checks that, but
// Settings_read_job does not, so that a stored crawl opens after they are gone.
bool Settings_check_files(const Settings *settings, GError **error);

// The given options as the text of a job file, without any secret; it names those left out.
// With `for_crawl_file`, paths are absolute and options that belong to one run are left out.
char *Settings_to_job(const Settings *settings, bool for_crawl_file);
// Sets the options in a job file's text. `source` names it in errors.
bool Settings_read_job(Settings *settings, const char *text, size_t length, const char *source,
                       GError **error);
// The options that a job's text says were left out as secrets and that `settings` does not give,
// as "--cookie, --header X-Api-Key". NULL if there are none.
char *Settings_missing_secrets(const Settings *settings, const char *job);
// Whether a password, cookie or secret header is sent.
bool Settings_has_credentials(const Settings *settings);
// Whether a header of this name, in a request or a response, may be stored and shown.
bool Settings_header_is_plain(const char *name, size_t length);
