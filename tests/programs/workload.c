/* A program to profile. It takes a number of steps and a stack depth; -DSLOWED triples smooth. */
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline)) static

#ifdef SLOWED
#define SWEEPS 3
#else
#define SWEEPS 1
#endif

enum {
    CELLS = 1 << 16
};

static double grid[CELLS];

KERNEL void smooth(void)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = 1; i < CELLS - 1; i++)
            grid[i] = (grid[i - 1] + grid[i] + grid[i + 1]) / 3;
}

KERNEL void add_sources(int step)
{
    for (int i = 1; i < CELLS; i++)
        grid[i] += 1 / (2 + grid[i - 1] + step % 7);
}

KERNEL double residual(void)
{
    double sum = 0;
    for (int i = 0; i < CELLS; i++)
        sum += grid[i] * grid[i];
    return sum;
}

KERNEL double advance(int step, long depth)
{
    if (depth > 0)
        return 1 / (1 + advance(step, depth - 1));
    add_sources(step);
    smooth();
    return residual() / CELLS;
}

int main(int count, char **arguments)
{
    long steps = count > 1 ? strtol(arguments[1], NULL, 10) : 200;
    long depth = count > 2 ? strtol(arguments[2], NULL, 10) : 0;
    double result = 0;
    for (int step = 0; step < steps; step++)
        result += advance(step, depth);
    printf("%g\n", result);
    return 0;
}
