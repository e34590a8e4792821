/* Fills and copies a box. An element is UNITS of the type UNIT, and PACKED of them make 16 bytes,
 * or else PACKED is 1.
 *
 * A place is the index of the box's first element, and the steps from there for the ids y and z. A
 * row is the number of elements for each work-item, and in all, along x. */
typedef struct {
    UNIT units[UNITS];
} element;

typedef union {
    uint4 bits;
    element elements[PACKED];
} pack;

size_t first_index(ulong4 place, ulong2 row)
{
    return place.x + get_global_id(0) * row.x + get_global_id(1) * place.y +
           get_global_id(2) * place.z;
}

size_t own_count(ulong2 row)
{
    return min(row.x, row.y - get_global_id(0) * row.x);
}

/* A GPU reaches its bandwidth only with accesses of 16 bytes. */
bool is_pack(global const element *first, ulong2 row)
{
    return PACKED > 1 && own_count(row) == PACKED && (size_t)first % sizeof(uint4) == 0;
}

kernel void fill(ulong2 row, global element *to, ulong4 to_place, element value)
{
    to += first_index(to_place, row);
    pack values;
    for (int i = 0; i < PACKED; i++)
        values.elements[i] = value;
    if (is_pack(to, row))
        *(global uint4 *)to = values.bits;
    else
        for (size_t i = 0; i < own_count(row); i++)
            to[i] = value;
}

kernel void copy(ulong2 row, global element *to, ulong4 to_place, global const element *from,
                 ulong4 from_place)
{
    to += first_index(to_place, row);
    from += first_index(from_place, row);
    if (is_pack(to, row) && is_pack(from, row))
        *(global uint4 *)to = *(global const uint4 *)from;
    else
        for (size_t i = 0; i < own_count(row); i++)
            to[i] = from[i];
}
