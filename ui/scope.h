// Where a key applies. Each is a section of the help screen, in this order.
#pragma once

typedef enum {
    KEYS_NONE,
    KEYS_ANYWHERE,
    KEYS_CRAWL,
    KEYS_DISPLAY,
    KEYS_LISTS,
    KEYS_REQUESTS,
    KEYS_HOSTS,
    KEYS_ERRORS,
    KEYS_RESULTS,
    KEYS_PLAYGROUND,
    KEYS_OPTIONS,
    KEYS_HELP,
    KEYS_PROMPT,
    KEYS_QUESTION,
    KEYS_COUNT
} KeyScope;
