#include "base/error.h"

GQuark Error_domain(void) {
    return g_quark_from_static_string("crawltop");
}

bool Error_set(GError **error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CRAWLTOP_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}
