/* Which elements of a buffer a set of work-items touches. docs/footprints.md has the grammar. */
#ifndef CLDAG_GEOMETRY_FOOTPRINT_H
#define CLDAG_GEOMETRY_FOOTPRINT_H

#include "base/error.h"
#include "geometry/box.h"

enum {
    FOOTPRINT_LENGTH_LIMIT = 4096,
    FOOTPRINT_TERM_LIMIT = 64,
    FOOTPRINT_BOX_LIMIT = FOOTPRINT_TERM_LIMIT << DIMENSIONS /* wrapping halves each dimension */
};

/* Immutable, and one allocation: release it with free. A NULL footprint touches nothing. */
struct footprint;

/* What a footprint's text may refer to. Both boxes start at 0. */
struct footprint_scope {
    int buffer_dimensions;
    struct box extent; /* of the buffer */
    int range_dimensions;
    struct box range;
    /* Finds the value of `$name`. The name, a C identifier or digits, is not terminated. */
    cldag_status (*look_up)(const void *user, const char *name, size_t length, int64_t *value);
    const void *user;
};

/* NULL text means anywhere. An error quotes the text. Bounds that could overflow anywhere in the
 * scope's range are refused here, so that evaluation cannot fail. */
cldag_status footprint_parse(const char *text, const struct footprint_scope *scope,
                             struct footprint **footprint);

/* The length of the name that starts here, just after a `$`. */
size_t footprint_name_length(const char *text);

uint64_t footprint_wording(const struct footprint *footprint); /* a hash of its text */
bool footprint_is_anywhere(const struct footprint *footprint); /* parsed from NULL */
bool footprint_uses_groups(const struct footprint *footprint);

/* Whether the boxes of some set of work-items may take in elements that none of them touches. */
bool footprint_has_gaps(const struct footprint *footprint);

/* Whose elements two footprints of one buffer and range keep apart. */
enum privacy { PRIVATE_TO_NONE, PRIVATE_TO_GROUPS, PRIVATE_TO_ITEMS };

/* Whether an element that one work-item touches by `a` can be touched by another by `b`, or only by
 * one of the same group. Along the dimensions in the mask `lone`, there is only one work-item, and
 * along those in `one_group`, one group. */
enum privacy footprints_privacy(const struct footprint *a, const struct footprint *b, unsigned lone,
                                unsigned one_group);

/* Not empty, within the buffer, and possibly overlapping. */
struct footprint_boxes {
    size_t count;
    struct box box[FOOTPRINT_BOX_LIMIT];
};

/* The elements that `items` touch. `local` is the work-group size, read only for group ids. */
void footprint_evaluate(const struct footprint *footprint, const struct box *items,
                        const int64_t local[DIMENSIONS], struct footprint_boxes *boxes);

/* Where a kernel would get to if it did not keep to the buffer: one past the furthest element of
 * `items`, counted from the first, with no index dropped. It may pass any integer, and is 0 if they
 * touch nothing. */
double footprint_reach(const struct footprint *footprint, const struct box *items,
                       const int64_t local[DIMENSIONS]);

/* Where to look for a clean cut when bounds divide, as in [x/4]. Gives the nearest id strictly
 * beyond `id` in `direction` (1 or -1), along one range dimension, at which some dividing bound has
 * another value than at the id just below. Gives -1 if no bound of that dimension divides or there
 * is no such id inside the range. */
int64_t footprint_next_step(const struct footprint *footprint, int dimension, int64_t id,
                            int direction, const int64_t local[DIMENSIONS]);

#endif
