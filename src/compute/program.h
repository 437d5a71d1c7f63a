// Compiled kernels, and launching them.
#pragma once

#include "base/embedded.h"
#include "compute/arguments.h"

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
// GROUP_SIZE in its kernels: the size of their work-groups, unless one requires another.
uint32_t program_group_size(const Program *program);

// LAUNCH(program, "kernel", items, arguments...) queues a kernel. An argument is a Buffer pointer, a float or an
// integer. `items` sizes the grid and may be a guess, or 0: kernels stride over their real count with FOR_EACH.
//
// The arguments are checked against the kernel's parameters, and a mismatch fails the device. Their number and types
// must agree, and each argument's expression must hold its parameter's name: `&physics->body.poses` for `poses`. A
// driver may withhold types and names for a cached program, and then only the number is checked.
#define LAUNCH(program, name, items, ...)                                                                              \
    program_launch(program, name, items, (const KernelArgument[]){MAP_ARGUMENTS(__VA_ARGS__)},                         \
                   COUNT_ARGUMENTS(__VA_ARGS__))

// Names the parameter for an argument whose expression does not: NAMED(count, 0).
#define NAMED(parameter, value) ((void)#parameter, value)

void program_launch(Program *program, const char *name, uint32_t items, const KernelArgument *arguments,
                    uint32_t argument_count);
