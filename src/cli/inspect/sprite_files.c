// keel inspect for atlases and NPC files.
#include "cli/inspect/inspect.h"

#include "ai/npc_type.h"
#include "cli/json_writer.h"
#include "io/file.h"

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

static void write_numbers(JsonWriter *writer, const char *key, const int *numbers, int count) {
    writer_begin_list(writer, key);
    for (int i = 0; i < count; i++) {
        writer_double(writer, NULL, numbers[i]);
    }
    writer_end(writer);
}

static void write_frame(JsonWriter *writer, const AtlasRegion *region) {
    writer_begin_object(writer, NULL);
    writer_double(writer, "index", region->index);
    write_numbers(writer, "bounds", (int[]){region->x, region->y, region->width, region->height}, 4);
    write_numbers(writer, "offsets",
                  (int[]){region->offset_x, region->offset_y, region->full_width, region->full_height}, 4);
    writer_bool(writer, "rotated", region->is_rotated);
    writer_integer(writer, "page", region->page);
    if (region->extras) {
        writer_text(writer, "extras", region->extras);
    }
    writer_end(writer);
}

static void write_animations(JsonWriter *writer, const char *key, const Atlas *atlas, bool are_gathered) {
    writer_begin_object(writer, key);
    for (uint32_t i = 0; i < atlas->animations.count; i++) {
        const AtlasAnimation *animation = &atlas->animations.items[i];
        if (animation->is_from_numbered_names != are_gathered) {
            continue;
        }
        writer_begin_list(writer, animation->name);
        for (uint32_t frame = 0; frame < animation->count; frame++) {
            const AtlasRegion *region = &atlas->regions.items[atlas_frame(atlas, i, frame)];
            if (are_gathered) {
                writer_text(writer, NULL, region->name);
            } else {
                write_frame(writer, region);
            }
        }
        writer_end(writer);
    }
    writer_end(writer);
}

static void write_atlas(const Atlas *atlas) {
    JsonWriter writer = {.file = stdout};
    writer_begin_object(&writer, NULL);
    writer_text(&writer, "kind", "atlas");
    writer_begin_list(&writer, "pages");
    for (const AtlasPage *page = atlas->pages.items; page < atlas->pages.items + atlas->pages.count; page++) {
        writer_begin_object(&writer, NULL);
        writer_text(&writer, "file", page->path);
        write_numbers(&writer, "size", (int[]){page->width, page->height}, 2);
        writer_text(&writer, "filter", page->is_linear ? "linear" : "nearest");
        writer_bool(&writer, "premultiplied", page->is_premultiplied);
        writer_end(&writer);
    }
    writer_end(&writer);
    write_animations(&writer, "animations", atlas, false);
    write_animations(&writer, "gathered", atlas, true);
    writer_end(&writer);
}

static void print_atlas(const Atlas *atlas) {
    printf("%s: an atlas of %u region%s on %u page%s\n", atlas->path, atlas->regions.count,
           plural(atlas->regions.count), atlas->pages.count, plural(atlas->pages.count));
    for (const AtlasPage *page = atlas->pages.items; page < atlas->pages.items + atlas->pages.count; page++) {
        printf("  %s: %dx%d, %s%s\n", path_name(page->path), page->width, page->height,
               page->is_linear ? "linear" : "nearest", page->is_premultiplied ? ", premultiplied" : "");
    }
    puts("Animations:");
    for (uint32_t i = 0; i < atlas->animations.count; i++) {
        const AtlasAnimation *animation = &atlas->animations.items[i];
        const AtlasRegion *first = &atlas->regions.items[atlas_frame(atlas, i, 0)];
        printf("  %-28s %3u frame%-1s  %dx%d%s\n", animation->name, animation->count, plural(animation->count),
               first->full_width, first->full_height, animation->is_from_numbered_names ? ", from numbered names" : "");
    }
}

// Loading reads only a page's header.
static bool check_pages(const Atlas *atlas) {
    for (uint32_t i = 0; i < atlas->pages.count; i++) {
        Pixels page;
        if (!atlas_load_page(atlas, i, &page)) {
            return false;
        }
        free(page.rgba);
    }
    return true;
}

bool inspect_atlas(const Arguments *arguments) {
    Atlas *atlas = atlas_load(arguments->operand, arguments->premultiplied);
    bool ok = atlas && check_pages(atlas);
    if (ok) {
        (arguments->json ? write_atlas : print_atlas)(atlas);
    }
    atlas_destroy(atlas);
    return ok;
}

static const char *book_name(const NpcType *type, uint32_t event, Facing facing) {
    return type->flipbooks.atlas->animations.items[type->events[event].pair.books[facing]].name;
}

static void write_type(JsonWriter *writer, const NpcType *type) {
    writer_begin_object(writer, type->name);
    writer_float(writer, "health", type->health);
    writer_float(writer, "baseAttack", type->base_attack);
    writer_bool(writer, "isDirectional", type->is_directional);
    writer_text(writer, "atlas", type->flipbooks.atlas ? type->flipbooks.atlas->path : NULL);
    writer_text(writer, "character", type->character);
    writer_floats(writer, "body", type->body_size, 2);
    writer_begin_list(writer, "tasks");
    for (uint32_t rank = 0; rank < type->task_count; rank++) {
        writer_text(writer, NULL, type->tasks[type->ranked[rank]].name);
    }
    writer_end(writer);
    writer_floats(writer, "melee", (float[]){type->melee.range, type->melee.rate}, type->melee.range > 0 ? 2 : 0);
    writer_begin_object(writer, "events");
    for (uint32_t event = 0; type->flipbooks.atlas && event < type->event_count; event++) {
        writer_begin_list(writer, type->events[event].name);
        writer_text(writer, NULL, book_name(type, event, FACING_LEFT));
        writer_text(writer, NULL, book_name(type, event, FACING_RIGHT));
        writer_end(writer);
    }
    writer_end(writer);
    writer_end(writer);
}

static void print_event(const NpcType *type, uint32_t event) {
    const NpcEventBinding *binding = &type->events[event];
    if (!binding->is_own && event > NPC_RUN) {
        printf("  %-8s none\n", binding->name);
        return;
    }
    const Flipbook *book = &type->flipbooks.books[binding->pair.books[FACING_RIGHT]];
    bool has_sides = binding->pair.books[0] != binding->pair.books[1];
    printf("  %-8s %s%s%s (%s, %g s a frame)\n", binding->name, has_sides ? book_name(type, event, FACING_LEFT) : "",
           has_sides ? " or " : "", book_name(type, event, FACING_RIGHT), PLAY_MODE_NAMES[book->mode],
           book->frame_duration);
}

static void print_type(const NpcType *type) {
    printf("%s: health %g, %s\n  tasks   ", type->name, type->health,
           type->character ? type->character : type->flipbooks.atlas->path);
    for (uint32_t rank = 0; rank < type->task_count; rank++) {
        const NpcTask *task = &type->tasks[type->ranked[rank]];
        printf("%s %s (priority %g)", rank ? "," : "", task->name, task->priority);
    }
    puts(type->task_count ? "" : " none");
    if (type->melee.range > 0) {
        printf("  melee    %g damage within %g m, %g a second\n", type->base_attack, type->melee.range,
               type->melee.rate);
    }
    if (type->flipbooks.atlas) {
        printf("  body     %.2f by %.2f m\n", type->body_size[0], type->body_size[1]);
    }
    for (uint32_t event = 0; type->flipbooks.atlas && event < type->event_count; event++) {
        print_event(type, event);
    }
}

static void write_npcs(const NpcFile *file) {
    JsonWriter writer = {.file = stdout};
    writer_begin_object(&writer, NULL);
    writer_text(&writer, "kind", "npcs");
    writer_begin_object(&writer, "types");
    for (uint32_t i = 0; i < file->types.count; i++) {
        write_type(&writer, &file->types.items[i]);
    }
    writer_end(&writer);
    writer_end(&writer);
}

bool inspect_npcs(const Arguments *arguments) {
    NpcFile *file = npc_file_load(arguments->operand);
    bool ok = file != NULL;
    for (uint32_t i = 0; ok && i < file->atlases.count; i++) {
        ok = check_pages(file->atlases.items[i]);
    }
    if (ok && arguments->json) {
        write_npcs(file);
    }
    for (uint32_t i = 0; ok && !arguments->json && i < file->types.count; i++) {
        print_type(&file->types.items[i]);
    }
    npc_file_destroy(file);
    return ok;
}
