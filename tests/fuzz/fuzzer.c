// The entry for libFuzzer. KEEL_PARSER names the parser; tests/fuzz/run starts it.
#include "tests/fuzz/parsers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = getenv("KEEL_PARSER");
    for (const Parser *parser = PARSERS; name && parser->name; parser++) {
        if (strcmp(parser->name, name) == 0) {
            parser_try(parser, bytes, size);
            return 0;
        }
    }
    fputs("set KEEL_PARSER to the name of a folder in tests/fuzz/inputs\n", stderr);
    exit(EXIT_FAILURE);
}
