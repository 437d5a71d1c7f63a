// The keel command. It never calls setlocale, so numbers are read and written the same way everywhere.
#include "asset/import/load.h"
#include "cli/arguments.h"
#include "cli/output.h"
#include "keel/keel.h"
#include "platform/interrupts.h"
#include "platform/platform.h"

enum { EXIT_OK, EXIT_BAD_INPUT, EXIT_BAD_USAGE };

static void print_log(keel_log_level level, const char *message, void *user) {
    (void)user;
    fprintf(stderr, "keel: %s%s\n", level == KEEL_LOG_WARNING ? "warning: " : "", message);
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
    return arguments->command->run(arguments);
}

int main(int argc, char **argv) {
    platform_serve(argc, argv, model_import_job); // where keel-importer is missing
    keel_set_log(print_log, NULL);
    Arguments arguments;
    if (!arguments_parse(argc - 1, argv + 1, &arguments)) {
        fprintf(stderr, "keel: %s\nSee keel %s%s--help\n", keel_last_error(),
                arguments.command ? arguments.command->name : "", arguments.command ? " " : "");
        return EXIT_BAD_USAGE;
    }
    output_set_forced(arguments.force);
    interrupts_ignore_file_size_limit();
    // These files are worth having from a run that is cut short.
    bool defers = arguments.trace || arguments.record;
    if (defers) {
        interrupts_defer();
    }
    bool ok = run(&arguments) && output_flush(stdout, "standard output");
    if (!ok) {
        fprintf(stderr, "keel: %s\n", keel_last_error());
    }
    if (defers) {
        interrupts_resume();
    }
    return ok ? EXIT_OK : EXIT_BAD_INPUT;
}
