// Choosing among the devices of a made-up machine. These four functions take the place of the loader's.
#include "base/memory.h"
#include "compute/device.h"
#include "tests/support/testing.h"

#include <CL/cl.h>
#include <string.h>

typedef struct FakeDevice {
    const char *name, *platform;
    cl_device_type type;
    cl_uint units;
    cl_bool shares_memory;
} FakeDevice;

// Each has a platform of its own, and one platform has no device.
static FakeDevice machine[] = {
    {"Signal Processor", "Odd", CL_DEVICE_TYPE_ACCELERATOR, 512, CL_FALSE},
    {NULL, "Driver Without Hardware", 0, 0, CL_FALSE},
    {"Small Processor", "Portable", CL_DEVICE_TYPE_CPU, 4, CL_TRUE},
    {"Large Processor", "Vendor", CL_DEVICE_TYPE_CPU, 128, CL_TRUE},
    {"Built-in Graphics", "Vendor Graphics", CL_DEVICE_TYPE_GPU, 96, CL_TRUE},
    {"Card 4070", "Cards", CL_DEVICE_TYPE_GPU, 46, CL_FALSE},
};
static cl_uint platform_count = COUNT_OF(machine);

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    for (cl_uint i = 0; i < MIN(num_entries, platform_count); i++) {
        platforms[i] = (cl_platform_id)&machine[i];
    }
    *num_platforms = platform_count;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries, cl_device_id *devices,
                      cl_uint *num_devices) {
    assert_true(num_entries > 0);
    *devices = (cl_device_id)platform;
    *num_devices = 1;
    return ((FakeDevice *)platform)->type & device_type ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int answer(const void *value, size_t size, void *to, size_t room) {
    assert_true(size <= room);
    memcpy(to, value, size);
    return CL_SUCCESS;
}

// NOLINTBEGIN(readability-non-const-parameter): OpenCL fixes these signatures.
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void *param_value, size_t *param_value_size_ret) {
    (void)param_name, (void)param_value_size_ret;
    const char *name = ((FakeDevice *)platform)->platform;
    return answer(name, strlen(name) + 1, param_value, param_value_size);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret) {
    (void)param_value_size_ret;
    const FakeDevice *fake = (FakeDevice *)device;
    switch (param_name) {
    case CL_DEVICE_NAME:
        return answer(fake->name, strlen(fake->name) + 1, param_value, param_value_size);
    case CL_DEVICE_TYPE:
        return answer(&fake->type, sizeof fake->type, param_value, param_value_size);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer(&fake->units, sizeof fake->units, param_value, param_value_size);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return answer(&fake->shares_memory, sizeof fake->shares_memory, param_value, param_value_size);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return answer(&(cl_uint){fake->type == CL_DEVICE_TYPE_CPU ? 8 : 1}, sizeof(cl_uint), param_value,
                      param_value_size);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer(&(size_t){256}, sizeof(size_t), param_value, param_value_size);
    default:
        return CL_INVALID_VALUE;
    }
}
// NOLINTEND(readability-non-const-parameter)

static void assert_picks(const char *choice, const char *name) {
    DeviceInfo infos[MAX_DEVICES];
    uint32_t count = 0, chosen = 0;
    assert_ok(device_list(choice, infos, &count, &chosen));
    assert_string_equal(infos[chosen].name, name);
}

static void a_card_beats_built_in_graphics_which_beat_a_processor(void **state) {
    (void)state;
    const char *best[] = {"Signal Processor", "Signal Processor",  "Small Processor",
                          "Large Processor",  "Built-in Graphics", "Card 4070"};
    for (size_t i = 0; i < COUNT_OF(machine); i++) {
        platform_count = i + 1;
        assert_picks(NULL, best[i]);
        assert_picks("", best[i]);
    }
}

static void a_choice_is_an_index_a_kind_or_part_of_a_name(void **state) {
    (void)state;
    assert_picks("0", "Signal Processor");
    assert_picks("1", "Small Processor");
    assert_picks("cpu", "Large Processor");
    assert_picks("GPU", "Card 4070");
    assert_picks("built-IN", "Built-in Graphics");
    assert_picks("portable", "Small Processor");
    assert_picks("4070", "Card 4070");
    setenv("KEEL_DEVICE", "small", 1);
    assert_picks(NULL, "Small Processor");
    assert_picks("large", "Large Processor");
    unsetenv("KEEL_DEVICE");
}

static void bad_options_say_what_would_do(void **state) {
    (void)state;
    const char *choices[] = {"5", "-1", "abacus"};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        assert_null(device_open(&(DeviceOptions){.choice = choices[i]}));
        assert_contains(keel_last_error(), choices[i]);
        assert_contains(keel_last_error(), "0: Signal Processor (accelerator)");
        assert_contains(keel_last_error(), "4: Card 4070 (GPU)");
    }
    assert_null(device_open(&(DeviceOptions){.lanes = 4}));
    assert_contains(keel_last_error(), "1 or 8");
    setenv("KEEL_WIDE_LANES", "32", 1);
    assert_null(device_open(NULL));
    assert_contains(keel_last_error(), "8 or 16");
    unsetenv("KEEL_WIDE_LANES");
    const char *sizes[] = {"0", "48", "512", "64k", "-64"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        setenv("KEEL_GROUP_SIZE", sizes[i], 1);
        assert_null(device_open(NULL));
        assert_contains(keel_last_error(), "power of two");
    }
}

int main(void) {
    unsetenv("KEEL_DEVICE");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_beats_built_in_graphics_which_beat_a_processor),
        cmocka_unit_test(a_choice_is_an_index_a_kind_or_part_of_a_name),
        cmocka_unit_test(bad_options_say_what_would_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
