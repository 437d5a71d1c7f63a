// The proxies' part of a save's cache. A static proxy that has been searched follows from its shape, so a mesh's
// triangles are not saved. If the world that is being replaced has the same static shapes, its proxies and trees are
// taken over. Otherwise they are fitted again by the kernel that first fitted them, which gives the same bits.
#include "base/row_check.h"
#include "compute/buffer_bytes.h"
#include "physics/physics_internal.h"

enum { FITS_PER_LAUNCH = 1 << 14 };
static const float beyond_any_aabb = 1e12F;

// Copies the rows of the moving and the unsearched proxies to or from `saved_proxies`.
static void copy_rows(Physics *physics, bool restores) {
    ProxyBuffers *proxy = &physics->proxy;
    uint32_t count = physics->tree_members.count;
    buffer_upload(physics->device, &proxy->members, 0, physics->tree_members.items, count * sizeof(uint32_t));
    buffer_reserve(physics->device, &proxy->saved_proxies, count * sizeof(SavedProxy));
    LAUNCH(physics->program, "copy_proxy_rows", count, count, restores, &proxy->members, &proxy->proxies,
           &proxy->searched, &proxy->moved, &proxy->saved_proxies);
}

static bool list_saved_proxies(Physics *physics) {
    bool ok = bvh_list_proxies(physics, TREE_MOVING);
    for (uint32_t i = 0; ok && i < physics->unsearched.count; i++) {
        ok = ARRAY_PUSH(physics->tree_members, physics->unsearched.items[i]);
    }
    return ok;
}

void proxy_cache_save(Physics *physics, ByteWriter *writer) {
    BYTES_PUT(writer, physics->unsearched.count);
    if (physics->unsearched.count) {
        bytes_put(writer, physics->unsearched.items, physics->unsearched.count * sizeof(uint32_t));
    }
    if (!list_saved_proxies(physics)) {
        writer->failed = true;
        return;
    }
    copy_rows(physics, false);
    buffer_save(physics->device, &physics->proxy.saved_proxies, physics->tree_members.count * sizeof(SavedProxy),
                writer);
    if (physics->tick_count == 0) {
        buffer_free(&physics->proxy.saved_proxies); // every proxy is unsearched only then
    }
}

static bool load_records(Physics *physics, ByteReader *reader) {
    uint32_t end = id_pool_end(&physics->proxy_ids);
    if (!ARRAY_RESERVE(physics->proxies, end)) {
        return false;
    }
    ProxyRecord *records = physics->proxies.items;
    memset(records, 0, physics->proxies.capacity * sizeof *records);
    for (uint32_t index = 1; index < physics->shapes.count; index++) {
        const Shape *shape = shape_at(physics, index);
        if ((uint64_t)shape->first_proxy + shape->piece_count > end) {
            return FAIL("it is damaged: shape %u has pieces that do not exist", index);
        }
        uint8_t tree = physics_body_type(physics, shape->body) == KEEL_STATIC ? TREE_STATIC : TREE_MOVING;
        for (uint32_t piece = 0; piece < shape->piece_count; piece++) {
            records[shape->first_proxy + piece] = (ProxyRecord){.shape = index, .tree = tree};
        }
    }
    physics->unsearched.count = 0;
    for (uint32_t count = bytes_get_count(reader, sizeof(uint32_t)); count > 0; count--) {
        uint32_t proxy;
        BYTES_GET(reader, proxy);
        bool is_static = proxy && proxy < end && records[proxy].tree == TREE_STATIC && !records[proxy].is_unsearched;
        if (!(is_static || FAIL("proxy %u is not a static one, or is listed twice", proxy)) ||
            !ARRAY_PUSH(physics->unsearched, proxy)) {
            return false;
        }
        records[proxy].is_unsearched = true;
    }
    return true;
}

static bool is_static_shape(const Physics *physics, uint32_t index) {
    return index < physics->shapes.count && shape_at(physics, index)->kind != SHAPE_NONE &&
           physics_body_type(physics, shape_at(physics, index)->body) == KEEL_STATIC;
}

// All that a static shape's proxies follow from.
typedef struct PlacedShape {
    Shape row;
    keel_shape source;
    keel_vec3 scale;
    Pose pose;
} PlacedShape;

static void describe_placed(const Physics *physics, uint32_t index, PlacedShape *placed) {
    memset(placed, 0, sizeof *placed);
    if (is_static_shape(physics, index)) {
        placed->row = *shape_at(physics, index);
        placed->row.first_row = 0;
        placed->source = physics_body_def(physics, placed->row.body)->shape;
        placed->scale = physics->bodies.items[placed->row.body].scale;
        placed->pose = physics->bodies.items[placed->row.body].placed;
    }
}

static bool has_same_statics(const Physics *physics, const Physics *old) {
    bool is_same =
        old->dimensions == physics->dimensions && old->unsearched.count == 0 && !old->trees[TREE_STATIC].is_full;
    for (uint32_t index = 1; is_same && index < MAX(physics->shapes.count, old->shapes.count); index++) {
        PlacedShape now, before;
        describe_placed(physics, index, &now);
        describe_placed(old, index, &before);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs time
        is_same = memcmp(&now, &before, sizeof now) == 0;
    }
    return is_same;
}

// The shape and the piece follow from the proxy's index, and a free proxy's AABB is empty.
static bool load_rows(Physics *physics, ByteReader block) {
    uint32_t count = physics->tree_members.count;
    SavedProxy *rows = NEW(SavedProxy, count);
    if (!rows) {
        return false;
    }
    bytes_get(&block, rows, count * sizeof *rows);
    bool ok = bytes_ok(&block);
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t proxy = physics->tree_members.items[i], shape = physics->proxies.items[proxy].shape;
        Proxy *now = &rows[i].now;
        ok = (now->shape == shape && (shape ? now->piece == proxy - shape_at(physics, shape)->first_proxy
                                            : now->low[0] > beyond_any_aabb && now->high[0] < -beyond_any_aabb)) ||
             FAIL("proxy %u is not its shape's", proxy);
    }
    ok = ok && rows_check("proxy", rows, count, sizeof *rows, (WordRule[]){BELOW(SavedProxy, moved, 4), {0}});
    buffer_upload(physics->device, &physics->proxy.saved_proxies, 0, rows, ok ? count * sizeof *rows : 0);
    free(rows);
    return ok;
}

bool proxy_cache_load(Physics *physics, const Physics *old, ByteReader *reader) {
    if (!load_records(physics, reader) || !list_saved_proxies(physics) ||
        !ARRAY_RESERVE(physics->proxy_edits, MIN(id_pool_end(&physics->proxy_ids), FITS_PER_LAUNCH))) {
        return false;
    }
    if (!load_rows(physics, bytes_get_block(reader))) {
        return false;
    }
    physics->keeps_statics = old && has_same_statics(physics, old);
    return bytes_ok(reader) && (physics->keeps_statics || internal_faces_reload(physics));
}

// Fits the proxies that were not taken over, and leaves them for the rebuild of their trees.
static void fit_missing(Physics *physics) {
    uint32_t end = id_pool_end(&physics->proxy_ids), count = 0;
    ProxyEdit *edits = physics->proxy_edits.items;
    for (uint32_t proxy = 1; proxy < end; proxy++) {
        const ProxyRecord *record = &physics->proxies.items[proxy];
        if (!physics->keeps_statics || !record->shape || record->tree != TREE_STATIC) {
            uint32_t piece = record->shape ? proxy - shape_at(physics, record->shape)->first_proxy : 0;
            edits[count++] = (ProxyEdit){.proxy = proxy, .shape = record->shape, .piece = piece, .leaf = NO_INDEX};
        }
        if (count == FITS_PER_LAUNCH || (count && proxy + 1 == end)) {
            fit_proxies(physics, edits, count);
            count = 0;
        }
    }
}

static void swap_buffers(Buffer *a, Buffer *b) {
    Buffer first = *a;
    *a = *b;
    *b = first;
}

void proxy_cache_place(Physics *physics, Physics *old) {
    ProxyBuffers *proxy = &physics->proxy;
    if (physics->keeps_statics) {
        swap_buffers(&proxy->proxies, &old->proxy.proxies);
        swap_buffers(&proxy->searched, &old->proxy.searched);
        swap_buffers(&proxy->moved, &old->proxy.moved);
        swap_buffers(&proxy->leaf_of, &old->proxy.leaf_of);
        swap_buffers(&physics->other.nodes, &old->other.nodes);
        physics->trees[TREE_STATIC] = old->trees[TREE_STATIC];
        physics->static_boxes = old->static_boxes;
        old->static_boxes = (BoxTree){0};
    }
    storage_fit_bodies(physics);
    table_send(&physics->shapes, physics->device);
    fit_missing(physics);
    if (!physics->keeps_statics) {
        buffer_copy(physics->device, &proxy->searched, 0, &proxy->proxies, 0,
                    id_pool_end(&physics->proxy_ids) * sizeof(Proxy));
        buffer_fill(physics->device, &proxy->moved, 0, 0, proxy->moved.size);
    }
    copy_rows(physics, true);
    buffer_free(&proxy->saved_proxies);
}
