// What kernels tell the host has happened. The host sorts these and merges them into events.
#pragma once

#include "kernels/compute/append_buffer.h"

enum { DEVICE_EVENT_BEGIN, DEVICE_EVENT_HIT, DEVICE_EVENT_END, DEVICE_EVENT_BREAK, DEVICE_EVENT_LOST };

typedef struct DeviceEvent {
    uint32_t kind;
    uint32_t body_a, body_b;
    uint32_t proxy_a, proxy_b; // for a break, the first is the joint
    float point[3], normal[3];
    float speed, impulse;
} DeviceEvent;

// What the solver did at one pair in this tick.
typedef struct Impact {
    float speed, impulse;
} Impact;
