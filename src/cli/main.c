// The keel command. It never calls setlocale, so numbers are read and written the same way everywhere.
#include "base/memory.h"
#include "base/platform.h"
#include "cli/arguments.h"
#include "cli/output.h"
#include "keel/keel.h"

#include <string.h>

enum { EXIT_OK, EXIT_BAD_INPUT, EXIT_BAD_USAGE };

// The path of the shipped scene that a bare name stands for, or NULL. A file of that name comes first.
static char *find_shipped_scene(const Arguments *arguments) {
    const char *name = arguments->operand;
    if (!name || strcmp(arguments->command->operand, "SCENE") != 0 || strpbrk(name, "/.") || platform_is_file(name)) {
        return NULL;
    }
    char *asset = text_format("scenes/%s.json", name);
    char *path = asset ? platform_asset_path(asset) : NULL;
    free(asset);
    if (path && !platform_is_file(path)) {
        free(path);
        return NULL;
    }
    return path;
}

static bool run_command(Arguments arguments) {
    char *shipped = find_shipped_scene(&arguments);
    arguments.operand = shipped ? shipped : arguments.operand;
    bool ok = arguments.command->run(&arguments);
    free(shipped);
    return ok;
}

static bool run(const Arguments *arguments) {
    if (arguments->help) {
        arguments_print_help(stdout, arguments->command);
        return true;
    }
    if (arguments->version) {
        puts("keel " KEEL_VERSION);
        return true;
    }
    return run_command(*arguments);
}

int main(int argc, char **argv) {
    output_show_log(true);
    Arguments arguments;
    if (!arguments_parse(argc - 1, argv + 1, &arguments)) {
        fprintf(stderr, "keel: %s\nSee keel %s%s--help\n", keel_last_error(),
                arguments.command ? arguments.command->name : "", arguments.command ? " " : "");
        return EXIT_BAD_USAGE;
    }
    if (!run(&arguments) || !output_flush(stdout, "standard output")) {
        fprintf(stderr, "keel: %s\n", keel_last_error());
        return EXIT_BAD_INPUT;
    }
    return EXIT_OK;
}
