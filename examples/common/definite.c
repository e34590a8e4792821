#include "definite.h"

#include "complain.h"
#include "noise.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double definite_element(size_t n, size_t i, size_t j)
{
    return i == j ? (double)n : noise(i < j ? i * n + j : j * n + i);
}

bool definite_check_factor(size_t n, const double *l)
{
    double *halfway = calloc(n, sizeof *halfway);
    if (!halfway)
        return complain("out of memory");
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            halfway[j] += l[i * n + j] * (1 + noise(i));
    double error = 0, norm = 0;
    for (size_t i = 0; i < n; i++) {
        double found = 0, wanted = 0;
        for (size_t j = 0; j < n; j++) {
            found += j <= i ? l[i * n + j] * halfway[j] : 0;
            wanted += definite_element(n, i, j) * (1 + noise(j));
        }
        error = hypot(error, found - wanted);
        norm = hypot(norm, wanted);
    }
    free(halfway);
    printf("relative error: %.3g in a %zux%zu matrix\n", error / norm, n, n);
    return error <= 1e-12 * norm || complain("the result is wrong");
}
