// Describes a plain struct as a table of members, from which it is written to JSON, read back and
// summed. Members that are zero are left out, and unknown ones are ignored, so that two releases
// can talk. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    MEMBER_FLAG,
    MEMBER_INT,
    MEMBER_UINT32, // also an enum
    MEMBER_INT64,
    MEMBER_UINT64,
    MEMBER_DOUBLE,
    MEMBER_TEXT,   // const char *
    MEMBER_STRUCT, // of `shape`
    MEMBER_ROWS,   // a GArray of `shape`, which must exist before reading
} MemberType;

typedef struct Shape Shape;

typedef struct {
    const char *name;
    size_t offset, size;
    MemberType type;
    size_t count;       // of a C array; 0 for a single value
    uint32_t choices;   // of an enum; a value past them reads as 0
    const Shape *shape; // of MEMBER_STRUCT and MEMBER_ROWS
    bool adds;          // Shape_add sums it, or joins its rows
} Member;

struct Shape {
    const Member *members;
    size_t count;
};

// clang-format off
#define MEMBER_TYPE(value) _Generic((value),                                                       \
    bool: MEMBER_FLAG, int: MEMBER_INT, uint32_t: MEMBER_UINT32, int64_t: MEMBER_INT64,            \
    uint64_t: MEMBER_UINT64, double: MEMBER_DOUBLE, const char *: MEMBER_TEXT,                     \
    GArray *: MEMBER_ROWS, default: MEMBER_STRUCT)

// The start of a row for a member of Type, and for one that is a C array.
#define ONE(Type, member)                                                                          \
    #member, offsetof(Type, member), sizeof(((Type *)0)->member),                                  \
    .type = MEMBER_TYPE(((Type *)0)->member)
#define MANY(Type, member)                                                                         \
    #member, offsetof(Type, member), sizeof(((Type *)0)->member[0]),                               \
    .type = MEMBER_TYPE(((Type *)0)->member[0]), .count = G_N_ELEMENTS(((Type *)0)->member)
#define SHAPE(members) {members, G_N_ELEMENTS(members)}
// clang-format on

// The result is valid UTF-8, whatever the struct's text holds.
char *Shape_to_json(const Shape *shape, const void *value);
// Fills a zeroed struct, keeping its text in `strings`. False if `json` is no JSON object.
bool Shape_from_json(const Shape *shape, void *value, const char *json, GStringChunk *strings);
// Adds the members of `part` that are marked `adds` to those of `sum`. Joined rows share their
// text.
void Shape_add(const Shape *shape, void *sum, const void *part);
