#include "animation/instance/sockets.h"

void sockets_free(Sockets *sockets) {
    free(sockets->rows.items);
    free(sockets->labels.items);
    buffer_free(&sockets->buffer);
}
