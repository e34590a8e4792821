/* Each work-item fills a record of WAYS x DIMENSIONS x FIELDS, sizes that the host defines. */
#include "built_ins_header.cl"

void store_in_helper(global uint *out, uint dimension)
{
    out[0] = get_work_dim();
    out[1] = get_global_size(dimension);
    out[2] = get_global_id(dimension);
    out[3] = get_global_offset(dimension);
    out[4] = get_local_size(dimension);
    out[5] = get_local_id(dimension);
    out[6] = get_num_groups(dimension);
    out[7] = get_group_id(dimension);
}

/* Records are laid out with dimension `cut` outermost. `zero` hides dimensions from the compiler.
 */
kernel void store(global uint *records, uint cut, uint zero)
{
    size_t item = get_global_id(cut);
    for (uint d = 0; d < get_work_dim(); d++)
        if (d != cut)
            item = item * get_global_size(d) + get_global_id(d);
    global uint *const out = records + item * WAYS * DIMENSIONS * FIELDS;

    STORE_BUILT_INS(out, 0);
    STORE_BUILT_INS(out + FIELDS, 1);
    STORE_BUILT_INS(out + 2 * FIELDS, 2);
    STORE_BUILT_INS(out + 3 * FIELDS, 3);
    for (uint d = 0; d < DIMENSIONS; d++) {
        store_in_helper(out + (DIMENSIONS + d) * FIELDS, d + zero);
        store_in_header(out + (2 * DIMENSIONS + d) * FIELDS, d);
    }
}
