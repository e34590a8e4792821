/* Each kernel does the same work, but learns of its place in the range in another way. */
#include "item.h"

/* Large values would leave no room for a second kernel's in a merged launch. */
#ifdef MERGEABLE
#define TABLE_PARAMETER global const struct table *given
#define TABLE (*given)
#else
#define TABLE_PARAMETER struct table given
#define TABLE given
#endif

#define PARAMETERS                                                                                 \
    global void *a, global void *b, global const void *c, TABLE_PARAMETER, short4 range, int k,    \
        uint value

static struct item item_at(const struct table *table, int4 id, int4 range, int k, uint value)
{
    struct item item = {{id.x, id.y, id.z, 0, 0, 0, 0}, {range.x, range.y, range.z}, k, value};
    for (int d = 0; d < 3 && table->local_size[0] > 0; d++)
        item.id[ID_GROUP_X + d] = item.id[d] / table->local_size[d];
    return item;
}

static void work(global uchar *a, global uchar *b, global const uchar *c, const struct table *table,
                 struct item item)
{
    global uchar *const data[OPERANDS] = {a, b, (global uchar *)c};
    item_run(table, data, &item);
}

#define EACH(built_in) (int4)(built_in(0), built_in(1), built_in(2), 0)

kernel void by_ids(PARAMETERS)
{
    const struct table table = TABLE;
    work(a, b, c, &table, item_at(&table, EACH(get_global_id), convert_int4(range), k, value));
}

kernel void by_sizes(PARAMETERS)
{
    const struct table table = TABLE;
    work(a, b, c, &table, item_at(&table, EACH(get_global_id), EACH(get_global_size), k, value));
}

kernel void by_groups(PARAMETERS)
{
    const struct table table = TABLE;
    const int4 id = EACH(get_group_id) * EACH(get_local_size) + EACH(get_local_id);
    work(a, b, c, &table,
         item_at(&table, id, EACH(get_num_groups) * EACH(get_local_size), k, value));
}

/* Each item does the work of another item of its group. */
kernel void by_exchange(PARAMETERS)
{
    const struct table table = TABLE;
    local int4 ids[GROUP_LIMIT];
    const int4 size = EACH(get_local_size);
    const int4 place = EACH(get_local_id);
    const int slot = (place.z * size.y + place.y) * size.x + place.x;
    ids[slot] = EACH(get_global_id);
    barrier(CLK_LOCAL_MEM_FENCE);
    work(a, b, c, &table,
         item_at(&table, ids[size.x * size.y * size.z - 1 - slot], convert_int4(range), k, value));
}
