#include "compute/source.h"

#include "base/text_list.h"

#include <stdio.h>

extern const EmbeddedFile compute_kernels[];

typedef struct Flattener {
    const EmbeddedFile *files;
    TextList included;
    FILE *out;
} Flattener;

static bool expand(Flattener *flattener, const char *name) {
    const EmbeddedFile *file = embedded_find(flattener->files, name);
    file = file ? file : embedded_find(compute_kernels, name);
    if (!file) {
        return FAIL("the kernel source %s is not embedded", name);
    }
    uint32_t count = flattener->included.count;
    bool ok = text_list_add(&flattener->included, name);
    if (flattener->included.count == count) {
        return ok;
    }
    fprintf(flattener->out, "#line 1 \"%s\"\n", name);
    int number = 1;
    for (const char *line = file->data; *line; number++) {
        int length = (int)strcspn(line, "\n");
        char included[256];
        if (strncmp(line, "#include \"", 10) == 0 && sscanf(line + 10, "%255[^\"]", included) == 1) {
            if (!expand(flattener, included)) {
                return false;
            }
            fprintf(flattener->out, "#line %d \"%s\"\n", number + 1, name);
        } else if (strncmp(line, "#pragma once", 12) == 0) {
            fputc('\n', flattener->out);
        } else {
            fprintf(flattener->out, "%.*s\n", length, line);
        }
        line += length + (line[length] == '\n');
    }
    return true;
}

char *source_flatten(const EmbeddedFile *files, const char *root) {
    char *text = NULL;
    size_t size = 0;
    Flattener flattener = {.files = files, .out = open_memstream(&text, &size)};
    if (!flattener.out) {
        error_set("out of memory");
        return NULL;
    }
    bool ok = expand(&flattener, root);
    ok = (fclose(flattener.out) == 0 || FAIL("out of memory")) && ok;
    text_list_free(&flattener.included);
    if (!ok) {
        free(text);
        return NULL;
    }
    return text;
}
