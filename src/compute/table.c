#include "compute/table.h"

#include "base/memory.h"

// Sending this many unchanged bytes costs about as much as another write.
enum { MAX_GAP_BYTES = 1 << 16 };

bool table_grow(Table *table, uint32_t count) {
    if (!array_reserve(&table->rows, &table->capacity, count, table->row_size)) {
        return false;
    }
    table->count = MAX(table->count, count);
    return true;
}

void *table_edit(Table *table, uint32_t row) {
    bool is_first = table->changed_count == 0;
    bool is_repeat =
        !is_first && table->changed_count <= TABLE_NOTED_ROWS && table->changed[table->changed_count - 1] == row;
    table->first_changed = is_first ? row : MIN(table->first_changed, row);
    table->last_changed = is_first ? row : MAX(table->last_changed, row);
    if (table->changed_count < TABLE_NOTED_ROWS) {
        table->changed[table->changed_count] = row;
    }
    table->changed_count += !is_repeat;
    return table->rows + row * table->row_size;
}

static void send_rows(Table *table, Device *device, uint32_t first, uint32_t count) {
    buffer_upload(device, &table->buffer, first * table->row_size, table_row(table, first), count * table->row_size);
}

static int compare_rows(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// Only the last write waits, and the queue is in order.
static void send_runs(Table *table, Device *device) {
    uint32_t *rows = table->changed;
    qsort(rows, table->changed_count, sizeof *rows, compare_rows);
    uint32_t first = rows[0];
    for (uint32_t i = 1; i < table->changed_count; i++) {
        if ((rows[i] - rows[i - 1]) * table->row_size > MAX_GAP_BYTES) {
            buffer_write(device, &table->buffer, first * table->row_size, table_row(table, first),
                         (rows[i - 1] - first + 1) * table->row_size);
            first = rows[i];
        }
    }
    send_rows(table, device, first, table->last_changed - first + 1);
}

void table_send(Table *table, Device *device) {
    buffer_reserve(device, &table->buffer, table->count * table->row_size);
    if (table->changed_count > TABLE_NOTED_ROWS) {
        send_rows(table, device, table->first_changed, table->last_changed - table->first_changed + 1);
    } else if (table->changed_count > TABLE_LISTED_ROWS) {
        send_runs(table, device);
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
