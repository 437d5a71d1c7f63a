// keel devices: lists the OpenCL devices.
#include "cli/arguments.h"
#include "compute/device.h"

bool command_devices(const Arguments *arguments) {
    DeviceInfo infos[MAX_DEVICES];
    uint32_t count = 0, chosen = 0;
    if (!device_list(arguments->device, infos, &count, &chosen)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const DeviceInfo *info = &infos[i];
        printf("%c %u: %s\n     %s, %u compute units, %.1f GiB; %s, driver %s\n", i == chosen ? '*' : ' ', i,
               info->name, info->kind, info->compute_units, (double)info->memory / (1 << 30), info->platform,
               info->driver);
    }
    return true;
}
