// Tells private addresses (loopback, private, link-local and the like) from public ones. Any
// thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/socket.h>

bool Address_is_private(const struct sockaddr *address);
// The same for a numeric address, with or without brackets, or a name that is local by definition.
// Looks nothing up.
bool Address_name_is_private(const char *name, size_t length);
