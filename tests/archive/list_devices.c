// Describes the OpenCL devices for the archive's report. Unlike `keel devices`, it links no window or sound library.
#include "compute/device.h"
#include "keel/base.h"

#include <stdio.h>

int main(void) {
    DeviceInfo infos[MAX_DEVICES];
    uint32_t count = 0, chosen = 0;
    Device *device = device_list(NULL, infos, &count, &chosen) ? device_open(NULL) : NULL;
    if (!device) {
        fprintf(stderr, "%s\n", keel_last_error());
        return 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        const DeviceInfo *info = &infos[i];
        printf("- Device %u%s: %s, a %s with %u compute units and %.1f GiB; %s, driver %s\n", i,
               i == chosen ? " (tested)" : "", info->name, info->kind, info->compute_units,
               (double)info->memory / (1 << 30), info->platform, info->driver);
    }
    printf("- Lanes: %u\n", device_lanes(device));
    device_close(device);
    return 0;
}
