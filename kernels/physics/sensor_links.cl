// Each sensor's proxy links to its first few pairs, so that a pickup can be removed without a pass over all the pairs.
// A link may be out of date or repeated, but none is ever missing unless the count shows it.
#pragma once

#include "kernels/physics/graph.cl"

INLINE void link_sensor_pair(global SensorLinks *sensor_links, const global Pair *pair, uint slot) {
    if (pair->flags & PAIR_SENSOR && !(pair->flags & PAIR_TO_REMOVE)) {
        global SensorLinks *links = sensor_links + pair->proxy_a;
        uint place = atomic_inc(&links->count);
        if (place < SENSOR_LINKS) {
            links->slots[place] = slot;
        }
    }
}

// After the pairs were sorted or loaded, one launch clears the links and a second makes them.
KERNEL relink_sensors(uint pair_end, uint clears, const global Pair *pairs, global SensorLinks *sensor_links) {
    FOR_EACH (slot, pair_end) {
        if (!clears) {
            link_sensor_pair(sensor_links, pairs + slot, slot);
        } else if (pairs[slot].flags & PAIR_SENSOR) {
            atomic_and(&sensor_links[pairs[slot].proxy_a].count, 0);
        }
    }
}
