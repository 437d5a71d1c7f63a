#include "world/save/paths.h"

#include "base/path.h"
#include "io/path_moved.h"
#include "platform/folder.h"
#include "platform/platform.h"
#include "world/npc/npc_system.h"
#include "world/scenery/library.h"

static const char beside_scene[] = "scene:", in_assets[] = "assets:";

static const char *after(const char *text, const char *start, size_t length) {
    return strncmp(text, start, length) == 0 ? text + length : NULL;
}

// A shipped character's name has no slash or dot.
static bool is_shipped_name(const char *path) {
    return !strpbrk(path, "/\\.:");
}

char *save_paths_base(const keel_world *world) {
    const char *scene = world->script.origin.absolute_path;
    return scene ? text_copy(scene) : path_relative(NULL, "save");
}

static char *name_in_assets(const char *path) {
    char *folder = platform_asset_path("."), *root = folder ? platform_real_path(folder) : NULL;
    char *whole = root ? path_relative(NULL, path) : NULL;
    const char *rest = whole ? after(whole, root, strlen(root)) : NULL;
    char *name = rest && rest[0] == '/' ? text_format("%s%s", in_assets, rest + 1) : NULL;
    free(folder);
    free(root);
    free(whole);
    return name;
}

// The scene's own files are known by their spelling, which holds even if the working folder has changed since.
static char *portable_name(const keel_world *world, const char *path) {
    const SceneOrigin *scene = &world->script.origin;
    if (is_shipped_name(path)) {
        return text_copy(path);
    }
    const char *rest = scene->path ? after(path, scene->path, (size_t)(path_name(scene->path) - scene->path)) : NULL;
    if (rest && rest[0] != '/') {
        return text_format("%s%s", beside_scene, rest);
    }
    char *name = name_in_assets(path), *way = !name && scene->path ? path_relative(scene->absolute_path, path) : NULL;
    name = name ? name : way ? text_format("%s%s", beside_scene, way) : text_copy(path);
    free(way);
    return name;
}

// The files that the world has loaded: atlases and NPC files, which a restore shares, and then the models of props
// and of characters.
static const char *loaded_file(const keel_world *world, uint32_t index, bool *is_shared) {
    const SpriteLibrary *sprites = world->sprites->library;
    const NpcLibrary *npcs = world->ai->library;
    *is_shared = index < sprites->atlases.count + npcs->files.count;
    if (index < sprites->atlases.count) {
        return bytes_get_text(
            &(ByteReader){sprites->atlases.items[index].packed.at, sprites->atlases.items[index].packed.left, false});
    }
    index -= sprites->atlases.count;
    if (*is_shared) {
        return npcs->files.items[index].path;
    }
    index -= npcs->files.count;
    if (index < world->models->models.count) {
        return world->models->models.items[index]->path;
    }
    index -= world->models->models.count;
    const AssetCache *models = &world->skeletons->assets;
    const CharacterAsset *asset = index < models->list.count ? models->list.items[index] : NULL;
    return !asset ? NULL : asset->name ? asset->name : "";
}

static char *shared_file_named(const keel_world *world, const char *saved) {
    bool is_shared = true;
    const char *path;
    for (uint32_t i = 0; (path = loaded_file(world, i, &is_shared)) && is_shared; i++) {
        char *name = portable_name(world, path);
        bool is_same = name && strcmp(name, saved) == 0;
        free(name);
        if (is_same) {
            return text_copy(path);
        }
    }
    return NULL;
}

// The one loaded file whose path ends most like this one, or NULL.
static const char *most_alike(const keel_world *world, const char *wanted, uint32_t *shared) {
    const char *best = NULL, *path;
    bool is_shared;
    *shared = 0;
    for (uint32_t i = 0; (path = loaded_file(world, i, &is_shared)); i++) {
        uint32_t count = platform_is_file(path) ? path_shared_ending(path, wanted) : 0;
        bool is_tie = best && count == *shared && platform_file_identity(path) != platform_file_identity(best);
        best = count > *shared ? path : is_tie ? NULL : best;
        *shared = MAX(*shared, count);
    }
    return best;
}

static char *find_moved(const SavePaths *paths, const char *wanted) {
    uint32_t shared;
    const char *loaded = most_alike(paths->world, wanted, &shared);
    char *best = loaded ? text_copy(loaded) : NULL;
    const char *neighbours[] = {paths->world->script.origin.absolute_path, paths->save_file, ""};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        char *found = neighbours[i] ? path_find_moved(wanted, neighbours[i]) : NULL;
        if (found && path_shared_ending(found, wanted) > shared) {
            shared = path_shared_ending(found, wanted);
            free(best);
            best = found;
        } else {
            free(found);
        }
    }
    return best;
}

// Returns where the file should be if it is nowhere, so that the loader's error names that place.
static char *locate(const SavePaths *paths, const char *saved) {
    const char *asset = after(saved, in_assets, strlen(in_assets));
    const char *relative = after(saved, beside_scene, strlen(beside_scene));
    const char *scene = paths->world->script.origin.absolute_path, *path = relative ? relative : saved;
    if (asset) {
        return platform_asset_path(asset);
    }
    const char *base = !relative ? "" : scene ? scene : paths->saved_base ? paths->saved_base : "";
    char *expected = path_beside(base, path);
    if (!expected || platform_is_file(expected)) {
        return expected;
    }
    char *then = path_beside(paths->saved_base ? paths->saved_base : "", path);
    char *found = !then ? NULL : platform_is_file(then) ? text_copy(then) : find_moved(paths, then);
    free(then);
    free(found ? expected : NULL);
    return found ? found : expected;
}

// A file that is loaded already keeps its spelling, by which the libraries know it.
static char *usable_path(const SavePaths *paths, const char *saved) {
    char *path = is_shipped_name(saved) ? text_copy(saved) : shared_file_named(paths->world, saved);
    if (path || !(path = locate(paths, saved))) {
        return path;
    }
    uint64_t identity = platform_file_identity(path);
    const char *loaded;
    bool is_shared;
    for (uint32_t i = 0; identity && (loaded = loaded_file(paths->world, i, &is_shared)); i++) {
        // A link in another folder has other files beside it.
        char *folders[] = {path_relative(NULL, loaded), path_relative(NULL, path)};
        bool is_same = folders[0] && folders[1] && strcmp(folders[0], folders[1]) == 0;
        free(folders[0]);
        free(folders[1]);
        if (is_same) {
            free(path);
            return text_copy(loaded);
        }
    }
    return path;
}

static const char *remembered(SavePaths *paths, const char *path, bool is_saving) {
    for (uint32_t i = 0; i < paths->mapped.count; i++) {
        if (strcmp(paths->mapped.items[i].from, path) == 0) {
            return paths->mapped.items[i].to;
        }
    }
    MappedPath mapped = {text_copy(path), is_saving ? portable_name(paths->world, path) : usable_path(paths, path)};
    if (mapped.from && mapped.to && ARRAY_PUSH(paths->mapped, mapped)) {
        return mapped.to;
    }
    free(mapped.from);
    free(mapped.to);
    return path;
}

static const char *map_for_saving(PathMap *map, const char *path) {
    return remembered((SavePaths *)map, path, true);
}

// Reading a pipe or a device might never end.
static const char *map_for_restoring(PathMap *map, const char *saved) {
    SavePaths *paths = (SavePaths *)map;
    const char *path = remembered(paths, saved, false);
    bool is_irregular = !is_shipped_name(saved) && platform_is_special_file(path) && !platform_is_file(path);
    paths->irregular = is_irregular ? path : paths->irregular;
    return is_irregular ? NULL : path;
}

bool save_paths_offer(SavePaths *paths, const char *saved, const char *substitute) {
    const char *found = remembered(paths, saved, false);
    bool is_lost = !is_shipped_name(saved) && !platform_is_file(found);
    for (MappedPath *mapped = paths->mapped.items; is_lost && mapped < paths->mapped.items + paths->mapped.count;
         mapped++) {
        if (mapped->to == found) {
            char *copy = text_copy(substitute);
            free(copy ? mapped->to : NULL);
            mapped->to = copy ? copy : mapped->to;
            return copy != NULL;
        }
    }
    return true;
}

SavePaths save_paths_for_saving(const keel_world *world) {
    return (SavePaths){{map_for_saving}, .world = world};
}

SavePaths save_paths_for_restoring(const keel_world *world, const char *save_file) {
    return (SavePaths){{map_for_restoring}, .world = world, .save_file = save_file};
}

void save_paths_free(SavePaths *paths) {
    for (uint32_t i = 0; i < paths->mapped.count; i++) {
        free(paths->mapped.items[i].from);
        free(paths->mapped.items[i].to);
    }
    free(paths->mapped.items);
}
