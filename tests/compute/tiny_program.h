// A program that compiles quickly, and shows which of its versions ran.
#pragma once

#include "base/memory.h"
#include "compute/program.h"

// Loads the version that writes `answer`, and runs it. 0, with the last error set, if that fails.
static inline uint32_t tiny_program_run(Device *device, uint32_t answer) {
    // Only the included file differs between versions.
    char *header = text_format("#define ANSWER %u\n", answer);
    const char *source = "#include \"answer.h\"\n"
                         "kernel void answer(global uint *out, uint add) { out[get_global_id(0)] = ANSWER + add; }\n";
    const EmbeddedFile files[] = {{"tiny.cl", source, strlen(source)}, {"answer.h", header, strlen(header)}, {0}};
    Program *program = program_load(device, &(ProgramDef){"tiny", files, "tiny.cl", NULL});
    free(header);
    if (!program) {
        return 0;
    }
    Buffer out = {0};
    uint32_t result = 0;
    buffer_reserve(device, &out, program_group_size(program) * sizeof result);
    LAUNCH(program, "answer", 1, &out, NAMED(add, 100));
    bool ok = buffer_read(device, &out, 0, &result, sizeof result);
    buffer_free(&out);
    return ok ? result - 100 : 0;
}
