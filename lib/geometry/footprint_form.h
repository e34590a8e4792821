/* A parsed footprint: what the parser hands to evaluation. */
#ifndef CLDAG_GEOMETRY_FOOTPRINT_FORM_H
#define CLDAG_GEOMETRY_FOOTPRINT_FORM_H

#include "geometry/bound.h"
#include "geometry/footprint.h"

enum edge_rule { EDGE_DROP, EDGE_WRAP, EDGE_CLAMP };

/* The id of a bracket. One that names none has constant bounds, and counts as using x. */
struct bracket_id {
    uint8_t dimension;
    bool of_group;
};

struct bracket {
    struct bound low, high; /* both included; they fit every id of the range */
    struct interval live;   /* at any other id, low is above high */
    struct bracket_id id;
    enum edge_rule edge;
};

struct footprint {
    uint64_t text_hash;
    int64_t buffer_size[DIMENSIONS], range_size[DIMENSIONS];
    /* Most launches are whole and touch one box, which is worked out once. Otherwise it is empty.
     */
    struct box whole;
    int dimensions; /* of the buffer, and so the brackets of a term */
    uint16_t bracket_count;
    bool is_anywhere, uses_groups;
    struct bracket brackets[]; /* term after term */
};

#endif
