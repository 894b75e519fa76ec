#include "monitor/shape.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static double get_number(MemberType type, const void *at) {
    switch (type) {
    case MEMBER_FLAG:
        return *(const bool *)at;
    case MEMBER_INT:
        return *(const int *)at;
    case MEMBER_UINT32:
        return *(const uint32_t *)at;
    case MEMBER_INT64:
        return (double)*(const int64_t *)at;
    case MEMBER_UINT64:
        return (double)*(const uint64_t *)at;
    default:
        return *(const double *)at;
    }
}

static void set_number(const Member *member, void *at, double number) {
    switch (member->type) {
    case MEMBER_FLAG:
        *(bool *)at = number != 0;
        break;
    case MEMBER_INT:
        *(int *)at = (int)CLAMP(number, INT_MIN, INT_MAX);
        break;
    case MEMBER_UINT32:
        if (!member->choices || number < member->choices)
            *(uint32_t *)at = (uint32_t)CLAMP(number, 0, UINT32_MAX);
        break;
    case MEMBER_INT64:
        *(int64_t *)at = number >= 0x1p63 ? INT64_MAX : (int64_t)MAX(number, -0x1p63);
        break;
    case MEMBER_UINT64:
        *(uint64_t *)at = number >= 0x1p64 ? UINT64_MAX : (uint64_t)MAX(number, 0);
        break;
    default:
        *(double *)at = number;
    }
}

static cJSON *write_struct(const Shape *shape, const char *base);

static cJSON *write_number(double number) {
    if (number != trunc(number) || fabs(number) >= 0x1p63)
        return cJSON_CreateNumber(number);
    // cJSON would print an integer as a double, and scan it back to check.
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, (int64_t)number);
    return cJSON_CreateRaw(digits);
}

static cJSON *write_rows(const Shape *shape, GArray *rows) {
    cJSON *array = cJSON_CreateArray();
    size_t size = g_array_get_element_size(rows);
    for (size_t i = 0; i < rows->len; i++)
        cJSON_AddItemToArray(array, write_struct(shape, rows->data + i * size));
    return array;
}

static cJSON *write_value(const Member *member, const void *at) {
    switch (member->type) {
    case MEMBER_TEXT:
        return *(const char *const *)at ? cJSON_CreateStringReference(*(const char *const *)at)
                                        : cJSON_CreateNull();
    case MEMBER_STRUCT:
        return write_struct(member->shape, at);
    case MEMBER_ROWS:
        return write_rows(member->shape, *(GArray *const *)at);
    default:
        return write_number(get_number(member->type, at));
    }
}

static cJSON *write_array(const Member *member, const char *at) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < member->count; i++)
        cJSON_AddItemToArray(array, write_value(member, at + i * member->size));
    return array;
}

static bool is_zero(const char *bytes, size_t length) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0;
}

static cJSON *write_struct(const Shape *shape, const char *base) {
    cJSON *object = cJSON_CreateObject();
    for (const Member *member = shape->members; member < shape->members + shape->count; member++) {
        const char *at = base + member->offset;
        if (!is_zero(at, member->size * MAX(member->count, 1)))
            cJSON_AddItemToObjectCS(object, member->name,
                                    member->count ? write_array(member, at)
                                                  : write_value(member, at));
    }
    return object;
}

char *Shape_to_json(const Shape *shape, const void *value) {
    cJSON *object = write_struct(shape, value);
    g_autofree char *json = cJSON_PrintUnformatted(object);
    cJSON_Delete(object);
    return g_utf8_make_valid(json, -1);
}

static void read_struct(const Shape *shape, char *base, const cJSON *object, GStringChunk *strings);

static void read_rows(const Shape *shape, GArray *rows, const cJSON *array, GStringChunk *strings) {
    size_t size = g_array_get_element_size(rows);
    for (const cJSON *row = array->child; row; row = row->next) {
        g_array_set_size(rows, rows->len + 1);
        read_struct(shape, memset(rows->data + (rows->len - 1) * size, 0, size), row, strings);
    }
}

static void read_value(const Member *member, void *at, const cJSON *item, GStringChunk *strings) {
    if (member->type == MEMBER_STRUCT)
        read_struct(member->shape, at, item, strings);
    else if (member->type == MEMBER_ROWS)
        read_rows(member->shape, *(GArray **)at, item, strings);
    else if (member->type == MEMBER_TEXT && cJSON_IsString(item))
        *(const char **)at = g_string_chunk_insert(strings, item->valuestring);
    else if (member->type != MEMBER_TEXT && cJSON_IsNumber(item))
        set_number(member, at, item->valuedouble);
}

static void read_struct(const Shape *shape, char *base, const cJSON *object,
                        GStringChunk *strings) {
    for (const Member *member = shape->members; member < shape->members + shape->count; member++) {
        const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, member->name);
        if (item && member->count)
            item = item->child;
        for (size_t i = 0; item && i < MAX(member->count, 1); i++, item = item->next)
            read_value(member, base + member->offset + i * member->size, item, strings);
    }
}

bool Shape_from_json(const Shape *shape, void *value, const char *json, GStringChunk *strings) {
    cJSON *object = cJSON_Parse(json);
    bool is_object = cJSON_IsObject(object);
    if (is_object)
        read_struct(shape, value, object, strings);
    cJSON_Delete(object);
    return is_object;
}

static void add_value(const Member *member, void *sum, const void *part) {
    if (member->type == MEMBER_STRUCT) {
        Shape_add(member->shape, sum, part);
    } else if (member->type == MEMBER_ROWS) {
        const GArray *rows = *(GArray *const *)part;
        g_array_append_vals(*(GArray **)sum, rows->data, rows->len);
    } else {
        set_number(member, sum, get_number(member->type, sum) + get_number(member->type, part));
    }
}

void Shape_add(const Shape *shape, void *sum, const void *part) {
    for (const Member *member = shape->members; member < shape->members + shape->count; member++) {
        for (size_t i = 0; member->adds && i < MAX(member->count, 1); i++) {
            size_t offset = member->offset + i * member->size;
            add_value(member, (char *)sum + offset, (const char *)part + offset);
        }
    }
}
