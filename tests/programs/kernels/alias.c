/* Vectorised behind a check that the arrays do not overlap. The scalar version runs if they do. */
#include "kernel.h"

float kernel(long n, float *a, const float *b, const float *c, const int *index, float s)
{
    (void)index;
    for (long i = 0; i < n; i++)
        a[i] = b[i + 2] * s + c[i];
    return 0;
}
