/* Keeps paged slabs and their windows in step. Each row is current in at most one window, its
 * holder, and in the slab too unless it is dirty. Rows move whole. */
#ifndef CLDAG_COMPILE_LOWER_WINDOW_H
#define CLDAG_COMPILE_LOWER_WINDOW_H

#include "compile/lower/need.h"
#include "compile/lower/shelf.h"

struct pager {
    struct compiler *compiler;
    struct shelf *shelves;      /* for each device */
    uint32_t *first_arenas;     /* a store for each */
    size_t slab_count;          /* no later store is a slab */
    struct region_map *holders; /* for each slab, by rows: 0, or twice a window plus 1 if dirty */
    /* For the latest stretch: by rows of each slab, 0 or twice an instruction plus 1 if it writes;
     * and the slabs that it uses, so that its cost does not depend on the others. */
    struct region_map *uses;
    ARRAY(uint32_t) used;
    region_list regions;
    size_t evictions; /* of runs of rows; a window that others have replaced holds none */
};

/* When a need's rows are next used by a launch. */
struct prospect {
    uint32_t instruction; /* or NEVER */
    bool writes;
};

/* Finds or makes a window for a need of the instruction `now`. Gives NO_INDEX if there is no room.
 */
cldag_status window_reserve(struct pager *pager, const struct need *need, uint32_t now,
                            struct prospect prospect, uint32_t *window);

/* Makes it the holder of those rows, as the launch will leave them. */
cldag_status window_fill(struct pager *pager, const struct need *need, uint32_t window);

/* Makes rows current in their slab. With `drops`, no window holds them afterwards. */
cldag_status window_write_back(struct pager *pager, uint32_t slab, int64_t first_row,
                               int64_t end_row, bool drops);

/* The same for all rows of one device's slabs, or every device's, which empties their shelves. */
cldag_status windows_flush_device(struct pager *pager, uint32_t device);
cldag_status windows_flush(struct pager *pager);

/* Fills every holder of the latest stretch from its slab. */
cldag_status windows_load(struct pager *pager);

static inline struct box row_box(int64_t first_row, int64_t end_row)
{
    return (struct box){{first_row}, {end_row, 1, 1}};
}

#endif
