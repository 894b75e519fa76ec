// Takes in an answer's headers and body, within the limits. Private to net/.
// Each returns false to end the transfer.
#pragma once

#include "net/transfer.h"

bool Receive_header(Transfer *transfer, const char *line, size_t length);
bool Receive_body(Transfer *transfer, const char *bytes, size_t length);
