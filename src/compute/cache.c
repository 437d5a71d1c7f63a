#include "compute/cache.h"

#include "base/hash.h"
#include "io/file.h"
#include "platform/platform.h"

enum { CACHE_VERSION = 1 };

// Drivers crash on damaged binaries, so each entry carries a checksum.
typedef struct CacheHeader {
    uint64_t version, key, checksum;
} CacheHeader;

static CacheHeader header_for(uint64_t key, const void *binary, size_t size) {
    return (CacheHeader){CACHE_VERSION, key, hash_bytes(HASH_START, binary, size)};
}

static cl_program build_entry(Device *device, uint64_t key, const char *options, const char *entry, size_t size) {
    const unsigned char *binary = (const unsigned char *)entry + sizeof(CacheHeader);
    size -= sizeof(CacheHeader);
    CacheHeader expected = header_for(key, binary, size);
    if (memcmp(entry, &expected, sizeof expected) != 0) {
        return NULL;
    }
    cl_program program = clCreateProgramWithBinary(device->context, 1, &device->id, &size, &binary, NULL, NULL);
    if (program && clBuildProgram(program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

cl_program cache_load(Device *device, uint64_t key, const char *options) {
    char *path = platform_cache_path("programs", key, "bin");
    size_t size = 0;
    char *entry = path ? file_peek(path, &size) : NULL;
    cl_program program = entry && size > sizeof(CacheHeader) ? build_entry(device, key, options, entry, size) : NULL;
    free(entry);
    free(path);
    return program;
}

void cache_store(cl_program program, uint64_t key) {
    char *path = platform_cache_path("programs", key, "bin");
    size_t size = 0;
    if (path && clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) == CL_SUCCESS && size) {
        char *entry = allocate(sizeof(CacheHeader) + size, 1);
        char *binary = entry ? entry + sizeof(CacheHeader) : NULL;
        if (binary && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS) {
            CacheHeader header = header_for(key, binary, size);
            memcpy(entry, &header, sizeof header);
            file_write(path, entry, sizeof header + size);
        }
        free(entry);
    }
    free(path);
}
