// Checks UTF-8 at the speed of memory. NUL is a character like any other. Any thread.
#pragma once

#include "page/html/bytes.h"

bool Utf8_is_ascii(Slice text);
bool Utf8_is_valid(Slice text);
