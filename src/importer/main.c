// The program that the library starts to run Assimp on one file. It is also the library's own entry point, for where
// the library has been copied alone.
#include "asset/import/load.h"
#include "platform/platform.h"

#include <stdio.h>

int main(int argc, char **argv) {
    platform_serve(argc, argv, model_import_job);
    fputs("keel-importer is started by Keel's library. To look at a model, run: keel inspect FILE\n", stderr);
    return 2;
}
