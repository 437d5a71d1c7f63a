// Compiled kernels, and launching them.
#pragma once

#include "base/embedded.h"
#include "compute/buffer.h"

typedef struct Program Program;

typedef struct ProgramDef {
    const char *title;         // for progress messages: "physics"
    const EmbeddedFile *files; // where sources are found, besides kernels/compute
    const char *main;          // "kernels/physics/physics.cl"; its #include "..." lines are paths from the root
    const char *options;       // more build options, or NULL
} ProgramDef;

// Builds a program or loads it from the cache. The device owns it, and asking again gives the same one.
//
// Drivers finish compiling a kernel at its first launch, so each is launched here once, with zeros for its scalars and
// one zeroed 64 KiB buffer for all its pointers. Kernels must be harmless then, and take only buffers and 4-byte
// scalars.
Program *program_load(Device *device, const ProgramDef *def);
// The size of every work-group of this program: GROUP_SIZE in its kernels.
uint32_t program_group_size(const Program *program);

typedef struct KernelArgument {
    const Buffer *buffer; // or NULL for a scalar
    uint32_t bits;
} KernelArgument;

// LAUNCH(program, "kernel", items, arguments...) queues a kernel. An argument is a Buffer pointer, a float or an
// integer. `items` sizes the grid and may be a guess, or 0: kernels stride over their real count with FOR_EACH.
#define LAUNCH(program, name, items, ...)                                                                              \
    program_launch(program, name, items, (const KernelArgument[]){MAP_ARGUMENTS(__VA_ARGS__)},                         \
                   COUNT_ARGUMENTS(__VA_ARGS__))

void program_launch(Program *program, const char *name, uint32_t items, const KernelArgument *arguments,
                    uint32_t argument_count);

#include "compute/arguments.h"
