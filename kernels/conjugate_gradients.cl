/* The steps of conjugate gradients, with a work-item for each row. Scalars stay on the devices, in
 * buffers of one element: rr is r.r, and pq is p.q. */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* A fused multiply-add rounds differently, and devices would disagree on where to use one. */
#pragma OPENCL FP_CONTRACT OFF

/* q = A p */
kernel void multiply(global const uint *restrict offsets, global const uint *restrict columns,
                     global const double *restrict values, global const double *restrict p,
                     global double *restrict q, uint rows)
{
    const size_t i = get_global_id(0);
    if (i >= rows)
        return;
    double sum = 0;
    for (uint entry = offsets[i], end = offsets[i + 1]; entry < end; entry++)
        sum += values[entry] * p[columns[entry]];
    q[i] = sum;
}

/* r -= alpha q. Keeping rr here spares a launch to copy it. */
kernel void shrink(global double *restrict r, global const double *restrict q,
                   global const double *restrict rr, global const double *restrict pq,
                   global double *restrict old_rr, uint rows)
{
    const size_t i = get_global_id(0);
    if (i < rows)
        r[i] -= *rr / *pq * q[i];
    if (i == 0)
        *old_rr = *rr;
}

/* x += alpha p, and p = r + beta p */
kernel void advance(global double *restrict x, global double *restrict p,
                    global const double *restrict r, global const double *restrict rr,
                    global const double *restrict pq, global const double *restrict old_rr,
                    uint rows)
{
    const size_t i = get_global_id(0);
    if (i >= rows)
        return;
    x[i] += *old_rr / *pq * p[i];
    p[i] = r[i] + *rr / *old_rr * p[i];
}
