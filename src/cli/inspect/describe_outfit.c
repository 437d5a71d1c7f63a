// Describes a character file's attachments.
#include "base/path.h"
#include "cli/inspect/describe.h"
#include "world/attachment/placing.h"

void describe_outfit(const Outfit *outfit, const Model *model) {
    fputs(outfit->count ? "Attachments\n" : "", stdout);
    for (uint32_t i = 0; i < outfit->count; i++) {
        const SceneAttachment *entry = &outfit->entries->items[i];
        printf("  %s: on %s", entry->def.name, model->nodes[outfit->items[i].node].name);
        if (outfit->items[i].variant) {
            vec3s size = attachment_size(entry, outfit->items[i].variant);
            printf(", %s, %.3g by %.3g by %.3g m", path_name(entry->def.model), size.x, size.y, size.z);
        }
        printf("%s%s%s\n", entry->def.two_handed ? ", two-handed" : "", entry->light_count ? ", with light" : "",
               entry->emitter_count ? ", with particles" : "");
    }
}

void describe_outfit_json(JsonWriter *writer, const Outfit *outfit, const Model *model) {
    writer_begin_object(writer, "attachments");
    for (uint32_t i = 0; i < outfit->count; i++) {
        const SceneAttachment *entry = &outfit->entries->items[i];
        writer_begin_object(writer, entry->def.name);
        writer_text(writer, "bone", model->nodes[outfit->items[i].node].name);
        writer_text(writer, "model", entry->def.model);
        if (outfit->items[i].variant) {
            writer_floats(writer, "size", attachment_size(entry, outfit->items[i].variant).raw, 3);
        }
        writer_bool(writer, "two_handed", entry->def.two_handed);
        writer_integer(writer, "lights", entry->light_count);
        writer_integer(writer, "emitters", entry->emitter_count);
        writer_end(writer);
    }
    writer_end(writer);
}
