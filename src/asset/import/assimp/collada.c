// Repairs a COLLADA document in place. Exporters write an <animation> for each curve, and Assimp makes a separate clip
// of each. It does combine the curves inside one element, so the tags between them are overwritten with spaces.
#include "asset/import/assimp/assimp_internal.h"

#include <ctype.h>
#include <string.h>

static bool is_tag(const char *at, const char *opening) {
    size_t length = strlen(opening);
    return strncmp(at, opening, length) == 0 && (isspace((unsigned char)at[length]) || at[length] == '>');
}

// The start of the next tag, past any comments.
static char *next_tag(char *at) {
    while (at && (at = strchr(at, '<')) && strncmp(at, "<!--", strlen("<!--")) == 0) {
        at = strstr(at, "-->");
    }
    return at;
}

// Just past the tag; NULL if it never ends.
static char *tag_end(char *at) {
    for (; at && *at && *at != '>'; at = at ? at + 1 : NULL) {
        if (*at == '"' || *at == '\'') {
            at = strchr(at + 1, *at);
        }
    }
    return at && *at ? at + 1 : NULL;
}

static void blank(char *tag) {
    memset(tag, ' ', (size_t)(tag_end(tag) - tag));
}

bool collada_merge_animations(char *document) {
    for (char *tag = next_tag(document); tag; tag = next_tag(tag + 1)) {
        if (is_tag(tag, "<animation_clip")) {
            return false;
        }
    }
    bool is_open = false;
    char *last_closing = NULL;
    for (char *tag = next_tag(document); tag && tag_end(tag); tag = next_tag(tag + 1)) {
        if (is_tag(tag, "<animation")) {
            if (is_open || tag_end(tag)[-2] == '/') {
                blank(tag);
            } else {
                is_open = true;
            }
        } else if (is_tag(tag, "</animation")) {
            if (last_closing) {
                blank(last_closing);
            }
            last_closing = tag;
        } else if (is_tag(tag, "</library_animations")) {
            is_open = false;
            last_closing = NULL;
        }
    }
    return true;
}

// The space moves into the tag, where XML ignores it.
void collada_trim_colors(char *document) {
    for (char *at = document; (at = strstr(at, "<color"));) {
        at += strcspn(at, ">");
        size_t spaces = *at && at[-1] != '/' ? strspn(at + 1, " \t\r\n") : 0;
        memmove(at, at + 1, spaces);
        at[spaces] = *at ? '>' : '\0';
    }
}
