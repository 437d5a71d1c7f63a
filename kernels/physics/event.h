// Raw events that kernels append. The host sorts them and merges them into public events.
#pragma once

#include "kernels/compute/append_buffer.h"

enum { DEVICE_EVENT_BEGIN, DEVICE_EVENT_HIT, DEVICE_EVENT_END, DEVICE_EVENT_BREAK, DEVICE_EVENT_LOST };

typedef struct DeviceEvent {
    uint32_t kind;
    uint32_t body_a, body_b;
    uint32_t proxy_a, proxy_b; // for DEVICE_EVENT_BREAK, proxy_a is the joint
    float point[3], normal[3];
    float speed, impulse;
} DeviceEvent;

// A pair's approach speed and total normal impulse in this tick.
typedef struct Impact {
    float speed, impulse;
} Impact;
