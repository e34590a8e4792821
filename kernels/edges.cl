/* Stages of an edge finder, with a work-item for each pixel. Levels go from 0 to 65535. The
 * arithmetic is in integers, so every device gives the same picture. */

#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define HERE ((size_t)Y * columns + X)

/* Beyond the border, the nearest pixel stands in. */
#define NEAR(image, dy, dx)                                                                        \
    image[(size_t)clamp(Y + (dy), 0, rows - 1) * columns + clamp(X + (dx), 0, columns - 1)]

/* Lays pairs of grey and alpha over white. */
kernel void flatten(global const ushort2 *pixels, global ushort *grey, int columns)
{
    const uint2 pixel = convert_uint2(pixels[HERE]);
    grey[HERE] = USHRT_MAX - (USHRT_MAX - pixel.s0) * pixel.s1 / USHRT_MAX;
}

constant uint binomial[5] = {1, 4, 6, 4, 1};

kernel void blur(global const ushort *grey, global ushort *blurred, int rows, int columns)
{
    uint sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += binomial[dy + 2] * binomial[dx + 2] * NEAR(grey, dy, dx);
    blurred[HERE] = (sum + 128) / 256;
}

/* Sobel's operator. */
kernel void find_slopes(global const ushort *blurred, global ushort *slopes, int rows, int columns)
{
    int across = 0, down = 0;
    for (int i = -1; i <= 1; i++) {
        const int weight = i == 0 ? 2 : 1;
        across += weight * (NEAR(blurred, i, 1) - NEAR(blurred, i, -1));
        down += weight * (NEAR(blurred, 1, i) - NEAR(blurred, -1, i));
    }
    slopes[HERE] = (abs(across) + abs(down)) / 8;
}

kernel void count(global const ushort *slopes, global uint *histogram, int columns)
{
    atomic_inc(&histogram[slopes[HERE]]);
}

kernel void stretch(global const ushort *slopes, global uchar *edges, int columns, uint white)
{
    edges[HERE] = min((uint)slopes[HERE], white) * UCHAR_MAX / white;
}
