// What every test includes: cmocka, after the headers that it needs first.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <glib.h>

// The exit status by which a whole test program reports itself skipped.
enum { EXIT_SKIPPED = 77 };

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole_ = (text);                                                               \
        if (!whole_ || !strstr(whole_, (part)))                                                    \
            fail_msg("\"%s\" is not in \"%s\"", (const char *)(part), whole_ ? whole_ : "(null)"); \
    } while (0)
