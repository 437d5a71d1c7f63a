// A slot map with generational ids.
#include "world/slots.h"

#include <inttypes.h>
#include <string.h>

static Slot *slot_at(const Slots *slots, uint32_t index) {
    return (Slot *)(slots->items + index * slots->item_size);
}

void *slots_find(const Slots *slots, uint64_t id) {
    uint32_t index = (uint32_t)id - 1;
    Slot *slot = index < slots->count ? slot_at(slots, index) : NULL;
    if (!slot || !slot->is_alive || slot->id != id) {
        error_set("%s %" PRIu64 " %s", slots->kind, id,
                  slot ? "has been removed, or is not in this world" : "is not in this world");
        return NULL;
    }
    return slot;
}

void *slots_take(Slots *slots) {
    while (slots->first_free < slots->count && slots_at(slots, slots->first_free)) {
        slots->first_free++;
    }
    uint32_t index = slots->first_free;
    if (!array_reserve(&slots->items, &slots->capacity, (size_t)index + 1, slots->item_size)) {
        return NULL;
    }
    Slot *slot = slot_at(slots, index), taken = {slot->id ? slot->id + (UINT64_C(1) << 32) : index + 1, true};
    memset(slot, 0, slots->item_size);
    *slot = taken;
    slots->count = MAX(slots->count, index + 1);
    return slot;
}

void slots_release(Slots *slots, Slot *slot) {
    slot->is_alive = false;
    slots->first_free = MIN(slots->first_free, (uint32_t)slot->id - 1);
}

void slots_untake(Slots *slots, Slot *slot) {
    slots_release(slots, slot);
    bool is_new = slot->id >> 32 == 0;
    slot->id = is_new ? 0 : slot->id - (UINT64_C(1) << 32);
    slots->count -= is_new;
}

void slots_save(const Slots *slots, ByteWriter *writer) {
    BYTES_PUT(writer, slots->count);
    for (uint32_t i = 0; i < slots->count; i++) {
        bytes_put(writer, slot_at(slots, i), sizeof(Slot));
    }
}

bool slots_load(Slots *slots, ByteReader *reader) {
    uint32_t count = bytes_get_count(reader, sizeof(Slot));
    if (!array_reserve(&slots->items, &slots->capacity, count, slots->item_size)) {
        return false;
    }
    for (; slots->count < count; slots->count++) {
        Slot *slot = slot_at(slots, slots->count);
        bytes_get(reader, slot, sizeof *slot);
        if ((uint32_t)slot->id != slots->count + 1) {
            return FAIL("its %s ids are damaged", slots->kind);
        }
    }
    return bytes_ok(reader);
}
