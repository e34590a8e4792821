/* The stages of kernels/edges.cl in plain C. */
#include "../common/complain.h"
#include "edges.h"

#include <stdlib.h>
#include <string.h>

/* Applies a square of weights around each pixel's place, clamped to the picture. */
static int filter(const struct picture *picture, const uint16_t *image, size_t place,
                  const int *row_weights, const int *column_weights, size_t radius)
{
    const size_t y = place / picture->columns, x = place % picture->columns;
    int sum = 0;
    for (size_t i = 0; i <= 2 * radius; i++) {
        const size_t v = y + i < radius ? 0 : y + i - radius;
        const uint16_t *row =
            image + (v < picture->rows ? v : picture->rows - 1) * picture->columns;
        for (size_t j = 0; j <= 2 * radius; j++) {
            const size_t u = x + j < radius ? 0 : x + j - radius;
            sum += row_weights[i] * column_weights[j] *
                   row[u < picture->columns ? u : picture->columns - 1];
        }
    }
    return sum;
}

static bool find_edges_serially(const struct picture *picture, struct edges *edges)
{
    static const int binomial[] = {1, 4, 6, 4, 1}, smooth[] = {1, 2, 1}, differ[] = {-1, 0, 1};
    const size_t count = picture->rows * picture->columns;
    uint16_t *grey = calloc(count, 3 * sizeof *grey);
    if (!grey)
        return complain("out of memory");
    uint16_t *blurred = grey + count, *slopes = blurred + count;

    for (size_t i = 0; i < count; i++) {
        const uint32_t ink = (uint32_t)UINT16_MAX - picture->pixels[2 * i];
        grey[i] = (uint16_t)(UINT16_MAX - ink * picture->pixels[2 * i + 1] / UINT16_MAX);
    }
    for (size_t i = 0; i < count; i++)
        blurred[i] = (uint16_t)((filter(picture, grey, i, binomial, binomial, 2) + 128) / 256);
    memset(edges->histogram, 0, sizeof edges->histogram);
    for (size_t i = 0; i < count; i++) {
        const int across = filter(picture, blurred, i, smooth, differ, 1);
        const int down = filter(picture, blurred, i, differ, smooth, 1);
        slopes[i] = (uint16_t)((abs(across) + abs(down)) / 8);
        edges->histogram[slopes[i]]++;
    }
    const uint32_t white = white_level(edges->histogram);
    for (size_t i = 0; i < count; i++)
        edges->pixels[i] = (uint8_t)(slopes[i] < white ? slopes[i] * 255U / white : 255);
    free(grey);
    return true;
}

bool check_edges(const struct picture *picture, const struct edges *found)
{
    static struct edges expected;
    const size_t count = picture->rows * picture->columns;
    expected.pixels = malloc(count);
    if (!expected.pixels)
        return complain("out of memory");
    bool right = find_edges_serially(picture, &expected);
    if (right && (memcmp(found->histogram, expected.histogram, sizeof expected.histogram) != 0 ||
                  memcmp(found->pixels, expected.pixels, count) != 0))
        right = complain("the result differs from the serial version's");
    free(expected.pixels);
    return right;
}

uint32_t white_level(const uint32_t histogram[LEVELS])
{
    size_t sloped = 0;
    for (size_t level = 1; level < LEVELS; level++)
        sloped += histogram[level];
    uint32_t white = LEVELS - 1;
    for (size_t steeper = 0; white > 1 && steeper + histogram[white] <= sloped / 100; white--)
        steeper += histogram[white];
    return white;
}
