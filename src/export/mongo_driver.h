// libmongoc, loaded when it is first needed: linking it would nearly double the time that every
// crawltop command takes to start. Any thread.
#pragma once

#include <glib.h>
#include <mongoc/mongoc.h>
#include <stdbool.h>

#define MONGOC_FUNCTIONS(X)                                                                        \
    X(bulk_operation_destroy)                                                                      \
    X(bulk_operation_execute)                                                                      \
    X(bulk_operation_remove_many_with_opts)                                                        \
    X(bulk_operation_replace_one_with_opts)                                                        \
    X(client_destroy)                                                                              \
    X(client_get_collection)                                                                       \
    X(client_new_from_uri_with_error)                                                              \
    X(collection_command_simple)                                                                   \
    X(collection_create_bulk_operation_with_opts)                                                  \
    X(collection_destroy)                                                                          \
    X(init)                                                                                        \
    X(log_set_handler)                                                                             \
    X(uri_destroy)                                                                                 \
    X(uri_get_database)                                                                            \
    X(uri_get_option_as_int32)                                                                     \
    X(uri_new)                                                                                     \
    X(uri_set_option_as_int32)

#define MONGOC_POINTER(name) __typeof__(mongoc_##name) *(name);
typedef struct {
    MONGOC_FUNCTIONS(MONGOC_POINTER)
} MongoDriver;

// mongoc.init is mongoc_init, and so on, once MongoDriver_load has worked.
extern MongoDriver mongoc;

// A library that is not installed is ERROR_USAGE.
bool MongoDriver_load(GError **error);
