#include "summands.h"

#include "../examples/common/complain.h"
#include "../examples/common/noise.h"

#include <stdio.h>
#include <stdlib.h>

float *summands_new(size_t count)
{
    float *summands = malloc(count * sizeof *summands);
    if (!summands)
        complain("the host lacks the memory for %zu floats", count);
    for (size_t i = 0; summands && i < count; i++)
        summands[i] = (float)(2 * (int)(4 * noise(i)) - 3);
    return summands;
}

bool summands_report(const float *a, const float *b, size_t count, double result, double seconds)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (int64_t)(b ? a[i] * b[i] : a[i]);
    if (result != (double)sum)
        return complain("the result is %.17g, but should be %.17g", result, (double)sum);
    printf("seconds: %.9f\nbytes/s: %.0f\n", seconds,
           (b ? 2 : 1) * (double)(count * sizeof *a) / seconds);
    return true;
}
