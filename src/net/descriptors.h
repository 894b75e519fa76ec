// The process's room for sockets.
#pragma once

#include <stdint.h>

uint32_t Descriptors_limit(void);

// Raises the limit as far as it may. Call before any thread starts. Once there are threads, each
// doubling of the kernel's table of descriptors stops the one that needs it for 10 ms or more.
void Descriptors_make_room(void);
