// The option table in each form that is installed or kept with the docs.
#pragma once

#include <stdio.h>

void Reference_print_markdown(FILE *out);
void Reference_print_man(FILE *out);
void Reference_print_bash(FILE *out);
void Reference_print_zsh(FILE *out);
void Reference_print_fish(FILE *out);
