// A table that the host writes and kernels read. Only the rows that changed are sent.
#pragma once

#include "compute/buffer.h"

// Up to the first many changed rows are sent one by one, and up to the second in runs. More are sent as one range.
enum { TABLE_LISTED_ROWS = 16, TABLE_NOTED_ROWS = 2048 };

// Starts zeroed but for the row size.
typedef struct Table {
    size_t row_size;
    char *rows;
    uint32_t count, capacity;
    uint32_t changed[TABLE_NOTED_ROWS], changed_count, first_changed, last_changed;
    Buffer buffer;
} Table;

// Makes sure that there are this many rows. New ones are zeroed.
bool table_grow(Table *table, uint32_t count);
// A row that exists, to be written.
void *table_edit(Table *table, uint32_t row);
void table_send(Table *table, Device *device);
void table_free(Table *table);

static inline const void *table_row(const Table *table, uint32_t row) {
    return table->rows + row * table->row_size;
}
