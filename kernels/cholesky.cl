#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* The sum of a[k] * b[k * stride] for k from `first` to before `end`. */
static double inner(global const double *a, global const double *b, int stride, int first, int end)
{
    double sum = 0;
    for (int k = first; k < end; k++)
        sum += a[k] * b[k * stride];
    return sum;
}

/* One work-group finds the lower triangle l for which l l' = a, and its inverse. Tiles are n x n,
 * by rows. If `a` is not positive definite, the result has NaNs. */
kernel void factor(global const double *a, global double *l, global double *inverse, int n)
{
    const int lane = get_local_id(0), lanes = get_local_size(0);
    for (int j = 0; j < n; j++) {
        global const double *row = l + j * n;
        const double pivot = sqrt(a[j * n + j] - inner(row, row, 1, 0, j));
        for (int i = lane; i < n; i += lanes)
            l[i * n + j] = i < j ? 0 : (a[i * n + j] - inner(l + i * n, row, 1, 0, j)) / pivot;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    for (int j = lane; j < n; j += lanes)
        for (int i = 0; i < n; i++)
            inverse[i * n + j] = ((i == j) - inner(l + i * n, inverse + j, n, j, i)) / l[i * n + i];
}
