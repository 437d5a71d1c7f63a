// keel pack and keel unpack: from pictures to an atlas, and back.
#include "sprite/pack.h"
#include "cli/inspect/inspect.h"

bool command_pack(const Arguments *arguments) {
    PackOptions options = {arguments->mirror, arguments->faces_left ? FACING_LEFT : FACING_RIGHT,
                           .grid = {arguments->grid[0], arguments->grid[1]}};
    return atlas_pack(arguments->operand, arguments->second_operand, &options) &&
           inspect_atlas(&(Arguments){.operand = arguments->second_operand});
}

bool command_unpack(const Arguments *arguments) {
    Atlas *atlas = atlas_load(arguments->operand, arguments->premultiplied);
    bool ok = atlas && atlas_unpack(atlas, arguments->second_operand);
    if (ok) {
        printf("%s: %u picture%s\n", arguments->second_operand, atlas->regions.count,
               atlas->regions.count == 1 ? "" : "s");
    }
    atlas_destroy(atlas);
    return ok;
}
