#include "cli/output.h"

#include "base/memory.h"
#include "io/inputs.h"

#include <errno.h>
#include <string.h>

bool output_flush(FILE *file, const char *path) {
    return (fflush(file) == 0 && !ferror(file)) || FAIL("%s: cannot write it: %s", path, strerror(errno));
}

bool output_check_arguments(const Arguments *arguments) {
    const Output outputs[] = {{arguments->trace, OUTPUT_TRACE},
                              {arguments->save, OUTPUT_SAVE},
                              {arguments->record, OUTPUT_RECORDING},
                              {arguments->strip, OUTPUT_PICTURE},
                              {arguments->screenshot, OUTPUT_PICTURE}};
    return (!arguments->restore || inputs_add(arguments->restore)) &&
           (!arguments->controls || inputs_add(arguments->controls)) && output_check(outputs, COUNT_OF(outputs));
}
