#include "base/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

Figure Format_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    Figure figure = {{0}};
    char *out = figure.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return figure;
}

Figure Format_bytes(uint64_t bytes) {
    const char *const units = "BKMGTPE";
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 999.5; unit++)
        amount /= 1024;
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f%c", unit > 0 && amount < 9.95, amount,
             units[unit]);
    return figure;
}

Figure Format_span(Micros span) {
    Figure figure;
    if (span < SECOND)
        snprintf(figure.text, sizeof figure.text, "%" PRId64 "ms", span / MILLISECOND);
    else if (span < 10 * SECOND)
        snprintf(figure.text, sizeof figure.text, "%.1fs", (double)span / SECOND);
    else if (span < 100 * SECOND)
        snprintf(figure.text, sizeof figure.text, "%" PRId64 "s", span / SECOND);
    else if (span < 100 * MINUTE)
        snprintf(figure.text, sizeof figure.text, "%" PRId64 "m", span / MINUTE);
    else
        snprintf(figure.text, sizeof figure.text, "%" PRId64 "h", span / HOUR);
    return figure;
}

Figure Format_stopwatch(Micros span) {
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%02" PRId64 ":%02d:%02d", span / HOUR,
             (int)(span / MINUTE % 60), (int)(span / SECOND % 60));
    return figure;
}

Figure Format_date(Micros real_time) {
    time_t seconds = (time_t)(real_time / SECOND);
    struct tm parts;
    Figure figure;
    size_t length = strftime(figure.text, sizeof figure.text, "%FT%T", gmtime_r(&seconds, &parts));
    snprintf(figure.text + length, sizeof figure.text - length, ".%03dZ",
             (int)(real_time % SECOND / MILLISECOND));
    return figure;
}
