// The process's room for sockets.
#pragma once

#include <stdint.h>

// Raises the limit on descriptors as far as it may, and returns it.
uint32_t Descriptors_raise_limit(void);

// Call before any thread starts. Once there are threads, each doubling of the kernel's table of
// descriptors stops the one that needs it for 10 ms or more.
void Descriptors_make_room(void);
