/* Finds places for windows in one device's arenas, by which would be needed last. */
#ifndef CLDAG_COMPILE_LOWER_SHELF_H
#define CLDAG_COMPILE_LOWER_SHELF_H

#include "base/array.h"

constexpr uint32_t NEVER = UINT32_MAX;

/* Addresses run on from one arena to the next. */
struct shelved {
    size_t begin, end;
    uint32_t window;
    uint32_t next_use; /* an instruction; one that has passed means never */
    uint32_t last_use;
    uint64_t traffic; /* the shelf's at that time */
};

struct shelf {
    size_t bytes, arena_bytes;
    /* A window's bytes may still be in use until so many more have been taken. Filling them anew
     * would have to wait. */
    uint64_t cooling;
    uint64_t traffic;              /* the bytes of all windows so far */
    ARRAY(struct shelved) windows; /* by address */
    size_t cursor;                 /* where the next search starts, if it cannot look at all */
};

/* It displaces the windows from `first` to `end`. */
struct shelf_place {
    size_t address;
    size_t first, end;
};

/* False if no place spares the windows whose last use is `now`. */
bool shelf_find(struct shelf *shelf, size_t bytes, uint32_t now, struct shelf_place *place);

cldag_status shelf_put(struct shelf *shelf, const struct shelf_place *place, size_t bytes,
                       uint32_t window);

/* The window that starts there. */
struct shelved *shelf_at(const struct shelf *shelf, size_t address);

#endif
