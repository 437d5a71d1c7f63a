#include "compute/table.h"

#include "base/memory.h"

bool table_grow(Table *table, uint32_t count) {
    if (!array_reserve(&table->rows, &table->capacity, count, table->row_size)) {
        return false;
    }
    table->count = MAX(table->count, count);
    return true;
}

void *table_edit(Table *table, uint32_t row) {
    bool is_first = table->changed_count == 0;
    table->first_changed = is_first ? row : MIN(table->first_changed, row);
    table->last_changed = is_first ? row : MAX(table->last_changed, row);
    if (table->changed_count < TABLE_LISTED_ROWS) {
        table->changed[table->changed_count] = row;
    }
    table->changed_count++;
    return table->rows + row * table->row_size;
}

static void send_rows(Table *table, Device *device, uint32_t first, uint32_t count) {
    buffer_upload(device, &table->buffer, first * table->row_size, table_row(table, first), count * table->row_size);
}

void table_send(Table *table, Device *device) {
    buffer_reserve(device, &table->buffer, table->count * table->row_size);
    if (table->changed_count > TABLE_LISTED_ROWS) {
        send_rows(table, device, table->first_changed, table->last_changed - table->first_changed + 1);
    } else {
        for (uint32_t i = 0; i < table->changed_count; i++) {
            send_rows(table, device, table->changed[i], 1);
        }
    }
    table->changed_count = 0;
}

void table_free(Table *table) {
    free(table->rows);
    buffer_free(&table->buffer);
}
