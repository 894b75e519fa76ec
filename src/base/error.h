// The project's GError domain. A message is a whole phrase for the user, without a final stop.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CRAWLTOP_ERROR (Error_domain())

typedef enum {
    ERROR_USAGE,   // the user can mend the command or its input
    ERROR_FAILURE, // crawltop cannot go on
    ERROR_AWAY,    // a server is gone for now; the same call may work later
} ErrorCode;

GQuark Error_domain(void);

// Sets `error` and returns false, so that a caller can `return Error_set(...)`.
bool Error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
