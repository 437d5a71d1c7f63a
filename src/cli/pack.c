#include "sprite/pack.h"
#include "cli/arguments.h"
#include "cli/inspect/inspect.h"

#include <string.h>

enum { EXIT_BAD_USAGE = 2 };

static _Noreturn void refuse_value(const char *option, const char *rule, const char *given) {
    fprintf(stderr, "keel: %s: must be %s, not \"%s\"\nSee keel pack --help\n", option, rule, given);
    exit(EXIT_BAD_USAGE);
}

// "32" is "32x32".
static void read_grid(const char *text, int grid[2]) {
    char *end;
    long width = strtol(text, &end, 10), height = *end && strchr("xX,", *end) ? strtol(end + 1, &end, 10) : width;
    if (*end || MIN(width, height) < 1 || MAX(width, height) > MAX_IMAGE_SIDE) {
        refuse_value("--grid", "a frame's size in pixels, such as 32x48", text);
    }
    grid[0] = (int)width;
    grid[1] = (int)height;
}

bool command_pack(const Arguments *arguments) {
    PackOptions options = {.mirrors = arguments->mirror};
    if (arguments->faces && strcmp(arguments->faces, "left") == 0) {
        options.art_faces = FACING_LEFT;
    } else if (arguments->faces && strcmp(arguments->faces, "right") != 0) {
        refuse_value("--faces", "left or right", arguments->faces);
    }
    if (arguments->grid) {
        read_grid(arguments->grid, options.grid);
    }
    return atlas_pack(arguments->operand, arguments->second_operand, &options) &&
           inspect_atlas(&(Arguments){.operand = arguments->second_operand});
}
