// A kernel's parameters as the driver reports them, and the check of a launch against them.
#pragma once

#include "compute/arguments.h"

#include <CL/cl.h>

enum { MAX_PARAMETERS = 29, KERNEL_NAME_SIZE = 48 };

typedef struct Signature {
    char name[KERNEL_NAME_SIZE];
    uint32_t count;
    bool has_details; // OpenCL lets a driver withhold names and types for a program that was loaded as a binary
    struct {
        char name[KERNEL_NAME_SIZE];
        ArgumentType type;
        const char *accepted; // the last expression that named it, so that a tick searches no strings
    } parameters[MAX_PARAMETERS];
} Signature;

void signature_read(Device *device, cl_kernel kernel, Signature *signature);
// The error names the kernel, the parameter and the argument.
bool signature_check(Signature *signature, const KernelArgument *arguments, uint32_t count);
