#include "compile/lower/shelf.h"

#include <string.h>

/* Places that a search looks at once it has found one. */
enum { SEARCH_LIMIT = 256 };

/* What displacing some windows loses. */
struct loss {
    uint64_t heat; /* the traffic that must pass until all have cooled */
    uint32_t next_use;
};

static bool is_less(struct loss a, struct loss b)
{
    return a.heat != b.heat ? a.heat < b.heat : a.next_use > b.next_use;
}

/* The first place after the windows before `first`, unless it cannot be had. */
static bool assess(const struct shelf *shelf, size_t first, size_t bytes, uint32_t now,
                   struct shelf_place *place, struct loss *loss)
{
    const struct shelved *const windows = shelf->windows.items;
    size_t address = first > 0 ? windows[first - 1].end : 0;
    if (address % shelf->arena_bytes + bytes > shelf->arena_bytes)
        address += shelf->arena_bytes - address % shelf->arena_bytes;
    while (first < shelf->windows.count && windows[first].end <= address)
        first++;
    *place = (struct shelf_place){address, first, first};
    *loss = (struct loss){0, NEVER};
    for (; place->end < shelf->windows.count && windows[place->end].begin < address + bytes;
         place->end++) {
        const struct shelved *const window = &windows[place->end];
        if (window->last_use == now)
            return false;
        if (window->traffic + shelf->cooling > shelf->traffic + loss->heat)
            loss->heat = window->traffic + shelf->cooling - shelf->traffic;
        if (window->next_use >= now && window->next_use < loss->next_use)
            loss->next_use = window->next_use;
    }
    return bytes <= shelf->arena_bytes && address + bytes <= shelf->bytes;
}

/* Bytes that are no longer needed come before fresh ones, which keeps the arenas small. */
bool shelf_find(struct shelf *shelf, size_t bytes, uint32_t now, struct shelf_place *place)
{
    const size_t count = shelf->windows.count;
    struct loss least;
    bool is_found = assess(shelf, count, bytes, now, place, &least);
    for (size_t i = 0; i < count && (i < SEARCH_LIMIT || !is_found); i++) {
        struct shelf_place tried;
        struct loss loss;
        if (!assess(shelf, (shelf->cursor + i) % count, bytes, now, &tried, &loss) ||
            (is_found && is_less(least, loss)))
            continue;
        is_found = true;
        *place = tried;
        least = loss;
        if (loss.heat == 0 && loss.next_use == NEVER)
            break;
    }
    shelf->cursor = count > SEARCH_LIMIT ? (shelf->cursor + SEARCH_LIMIT) % count : 0;
    return is_found;
}

cldag_status shelf_put(struct shelf *shelf, const struct shelf_place *place, size_t bytes,
                       uint32_t window)
{
    TRY(ARRAY_RESERVE(&shelf->windows, shelf->windows.count + 1));
    struct shelved *const windows = shelf->windows.items;
    memmove(windows + place->first + 1, windows + place->end,
            (shelf->windows.count - place->end) * sizeof *windows);
    shelf->windows.count += 1 - (place->end - place->first);
    windows[place->first] =
        (struct shelved){.begin = place->address, .end = place->address + bytes, .window = window};
    shelf->traffic += bytes;
    return CLDAG_OK;
}

static int by_address(const void *address, const void *window)
{
    const size_t wanted = *(const size_t *)address;
    const size_t found = ((const struct shelved *)window)->begin;
    return (wanted > found) - (wanted < found);
}

struct shelved *shelf_at(const struct shelf *shelf, size_t address)
{
    return bsearch(&address, shelf->windows.items, shelf->windows.count,
                   sizeof *shelf->windows.items, by_address);
}
