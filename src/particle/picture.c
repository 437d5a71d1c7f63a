#include "particle/picture.h"

#include "base/hash.h"

enum { MAX_UNUSED = 8 };

ParticlePicture *particle_picture_retain(ParticlePicture *picture) {
    if (picture) {
        atomic_fetch_add(&picture->references, 1);
    }
    return picture;
}

void particle_picture_release(ParticlePicture *picture) {
    if (picture && atomic_fetch_sub(&picture->references, 1) == 1) {
        free(picture->pixels.rgba);
        free(picture->path);
        free(picture);
    }
}

// Keeps the latest.
static void drop_unused(ParticlePictures *pictures) {
    for (uint32_t i = pictures->count, unused = 0; i-- > 0;) {
        ParticlePicture **item = &pictures->items[i];
        if (atomic_load(&(*item)->references) == 1 && ++unused > MAX_UNUSED) {
            particle_picture_release(*item);
            memmove(item, item + 1, (--pictures->count - i) * sizeof(ParticlePicture *));
        }
    }
}

ParticlePicture *particle_pictures_load(ParticlePictures *pictures, const char *path) {
    for (uint32_t i = 0; i < pictures->count; i++) {
        if (strcmp(pictures->items[i]->path, path) == 0) {
            return particle_picture_retain(pictures->items[i]);
        }
    }
    drop_unused(pictures);
    ParticlePicture *picture = particle_picture_retain(NEW(ParticlePicture, 1));
    if (!picture || !(picture->path = text_copy(path)) || !pixels_load(&picture->pixels, path) ||
        !ARRAY_PUSH(*pictures, picture)) {
        particle_picture_release(picture);
        return NULL;
    }
    uint64_t sum = hash_checksum((const char *)picture->pixels.rgba, pixels_bytes(&picture->pixels));
    picture->key = HASH_VALUE(sum, picture->pixels.width);
    return particle_picture_retain(picture);
}

bool particle_pictures_share(ParticlePictures *to, const ParticlePictures *from) {
    bool ok = ARRAY_RESERVE(*to, to->count + from->count);
    for (uint32_t i = 0; ok && i < from->count; i++) {
        to->items[to->count++] = particle_picture_retain(from->items[i]);
    }
    return ok;
}

void particle_pictures_free(ParticlePictures *pictures) {
    for (uint32_t i = 0; i < pictures->count; i++) {
        particle_picture_release(pictures->items[i]);
    }
    free(pictures->items);
}
