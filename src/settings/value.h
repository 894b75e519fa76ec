// Where an option's value lives in a Settings, and how one typed value is read and checked.
// For the rest of this module. Any thread.
#pragma once

#include "settings/options.h"
#include "settings/settings.h"

// The member of `settings` that holds `option`, as the given type.
#define VALUE(type, settings, option) (*(type *)((char *)(settings) + (option)->offset))

// The strings that a text option holds, whether it is repeatable or not.
typedef struct {
    char *const *items;
    size_t count;
} Texts;
Texts Value_texts(const Settings *settings, const Option *option);

// Sets "--NAME 'VALUE': why", with secrets masked, and returns false.
bool Value_refuse(GError **error, const Option *option, const char *value, const char *why, ...)
    G_GNUC_PRINTF(4, 5);

// Checks the form of a text option's value.
bool Value_check(const Option *option, const char *value, GError **error);
// Whether the value names a file or folder.
bool Value_is_path(const Option *option, const char *value);
// Checks that a file that libcurl will read can be read.
bool Value_check_file(const Option *option, const char *value, GError **error);
// All of a file of at most `most` bytes, or NULL.
GString *Value_read_file(const Option *option, const char *path, size_t most, GError **error);

// The length of the name that a header, parameter or field starts with; 0 for other types.
size_t Value_name_length(const Option *option, const char *value);
bool Value_same_name(const Option *option, const char *one, const char *other);
// Whether it is a header's `NAME:` or a field's `NAME=`.
bool Value_is_removal(const Option *option, const char *value);
