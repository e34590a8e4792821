/* Copies one short run of bytes for each work-item. Each layout is an offset, the pitch of runs and
 * the pitch of planes. */
size_t run_start(ulong4 layout, size_t run, size_t plane)
{
    return layout.x + run * layout.y + plane * layout.z;
}

kernel void copy_runs(global const uchar *from, ulong4 from_layout, global uchar *to,
                      ulong4 to_layout, ulong run_bytes, ulong runs)
{
    const size_t run = get_global_id(0), plane = get_global_id(1);
    if (run >= runs)
        return;
    from += run_start(from_layout, run, plane);
    to += run_start(to_layout, run, plane);
    for (ulong i = 0; i < run_bytes; i++)
        to[i] = from[i];
}
