// Rows as CSV (RFC 4180) that is safe to open in a spreadsheet. It belongs to one thread.
#pragma once

#include "export/row.h"

typedef struct Csv Csv;

// Appends the header, which fixes the columns: the cells that `row` has now, then the fields.
Csv *Csv_begin(const Layout *layout, const Row *row, GString *out);
void Csv_free(Csv *csv);

// Appends a line. `item` is a JSON object, or NULL.
void Csv_append(Csv *csv, const Row *row, const char *item, GString *out);
