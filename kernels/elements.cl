/* Fills and copies a box. An element is UNITS of the type UNIT.
 *
 * A place is the index of the box's first element, and the steps from there for the ids y and z. */
typedef struct {
    UNIT units[UNITS];
} element;

size_t index_in(ulong4 place)
{
    return place.x + get_global_id(0) + get_global_id(1) * place.y + get_global_id(2) * place.z;
}

kernel void fill(global element *to, ulong4 to_place, element value)
{
    to[index_in(to_place)] = value;
}

kernel void copy(global element *to, ulong4 to_place, global const element *from, ulong4 from_place)
{
    to[index_in(to_place)] = from[index_in(from_place)];
}
