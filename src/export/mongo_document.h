// Rows and items as BSON. Any thread.
#pragma once

#include "export/row.h"

#include <bson/bson.h>

void Document_append_cells(bson_t *document, const Row *row, const Record *record);

// Unlike libbson's reader, it gives no meaning to keys such as "$date", which a page may hold.
// What is nested deeper than MongoDB allows is kept as JSON text.
void Document_append_json(bson_t *document, const char *key, JsonSpan value);
