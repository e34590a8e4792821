/* The kernels of the features, for both sides. They test their ids, since plain OpenCL rounds its
 * ranges up. */

kernel void halve(global const float *in, global float *out, uint count)
{
    const size_t i = get_global_id(0);
    if (i < count)
        out[i] = in[i] / 2;
}

kernel void increment(global float *values, uint count)
{
    const size_t i = get_global_id(0);
    if (i < count)
        values[i] += 1;
}

/* Its results fill their mantissas, so a multiply that contracts with a later add shows. */
kernel void roughen(global const float *in, global float *out, uint count)
{
    const size_t i = get_global_id(0);
    if (i < count)
        out[i] = in[i] * 0.001f * (i % 997 + 1);
}

kernel void product(global const float *a, global const float *b, global float *out, uint count)
{
    const size_t i = get_global_id(0);
    if (i < count)
        out[i] = a[i] * b[i];
}

kernel void sum(global const float *a, global const float *b, global float *out, uint count)
{
    const size_t i = get_global_id(0);
    if (i < count)
        out[i] = a[i] + b[i];
}

kernel void multiply(global const float *by, global float *values, uint count)
{
    const size_t i = get_global_id(0);
    if (i < count)
        values[i] *= by[i];
}

kernel void add(global const float *more, global float *values, uint count)
{
    const size_t i = get_global_id(0);
    if (i < count)
        values[i] += more[i];
}

kernel void seven_points(global const float *in, global float *out, uint side)
{
    const uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (min(x, min(y, z)) == 0 || max(x, max(y, z)) >= side - 1)
        return;
    const uint plane = side * side, i = z * plane + y * side + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - plane] + in[i + plane] -
             6 * in[i];
}
