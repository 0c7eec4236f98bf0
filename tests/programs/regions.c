/* Functions that compilers outline, clone and split. */
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline)) static

KERNEL void scale(double *values, long count, double factor)
{
#pragma omp parallel for
    for (long i = 0; i < count; i++)
        values[i] = values[i] * factor + 1;
}

KERNEL void scale_2(double *values, long count)
{
    if (count < 0)
        abort();
#pragma omp parallel for
    for (long i = 0; i < count; i++)
        values[i] *= 2;
#pragma omp parallel for
    for (long i = 0; i < count; i++)
        values[i] -= 1;
}

KERNEL double norm(const double *values, long count, const double *start)
{
    double sum = *start;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < count; i++)
        sum += values[i] * values[i];
    return sum;
}

int main(int count, char **arguments)
{
    static double values[1000];
    double start = arguments[0][0];
    scale(values, count, 0.5);
    scale_2(values, count - 1);
    printf("%g\n", norm(values, count, &start));
    return 0;
}
