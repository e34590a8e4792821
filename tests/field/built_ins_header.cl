/* Stores what the work-item built-ins say of one dimension. */
#define STORE_BUILT_INS(out, dimension)                                                            \
    do {                                                                                           \
        (out)[0] = get_work_dim();                                                                 \
        (out)[1] = get_global_size(dimension);                                                     \
        (out)[2] = get_global_id(dimension);                                                       \
        (out)[3] = get_global_offset(dimension);                                                   \
        (out)[4] = get_local_size(dimension);                                                      \
        (out)[5] = get_local_id(dimension);                                                        \
        (out)[6] = get_num_groups(dimension);                                                      \
        (out)[7] = get_group_id(dimension);                                                        \
    } while (0)

void store_in_header(global uint *out, uint dimension)
{
    STORE_BUILT_INS(out, dimension);
}
