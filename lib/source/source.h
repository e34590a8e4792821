/* A program's text with its includes put in place. Drivers disagree on byte-order marks and on
 * spaces in -I folders, and some cache builds by the top file alone, so they get one clean text. */
#ifndef CLDAG_SOURCE_SOURCE_H
#define CLDAG_SOURCE_SOURCE_H

#include "base/error.h"

enum {
    SOURCE_MAX_BYTES = 64 << 20, /* of one file, and of the text with its includes in place */
    SOURCE_MAX_INCLUDES = 100000,
    SOURCE_MAX_DEPTH = 200, /* of includes within includes */
    SOURCE_MAX_REENTRY = 3  /* of a file within itself, as templates are under an #if */
};

struct source {
    char *name;    /* the path as given, or "<source>" */
    char *text;    /* starts with #line and ends in a blank line, so more can go on either side */
    char *options; /* for the driver: the user's, without the -I folders */
    /* The driver may read files that `text` lacks, as for `#include MACRO`. Then `options` has the
     * folders after all (PoCL finds nothing in one with a space), and the text is no key for a
     * cache. */
    bool incomplete;
};

/* `options` may be NULL. On failure there is nothing to free. */
cldag_status source_from_string(const char *string, const char *options, struct source *source);
cldag_status source_from_file(const char *path, const char *options, struct source *source);

void source_free(struct source *source);

#endif
