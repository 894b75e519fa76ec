// What --help and --version print.
#pragma once

#include <stdio.h>

void Help_print(FILE *out);
void Help_print_version(FILE *out);
