/*
 * A program that lives in the last-level cache, which another build empties at each switch in
 * lockstep. It takes a number of sweeps. With -DSCATTERED it strides, and so misses more often.
 */
#include <stdio.h>
#include <stdlib.h>

#ifdef SCATTERED
#define STRIDE 3
#else
#define STRIDE 1
#endif

enum {
    CELLS = 1 << 21 /* 16 MiB */
};

static double grid[CELLS];

int main(int count, char **arguments)
{
    long sweeps = count > 1 ? strtol(arguments[1], NULL, 10) : 1;
    for (long sweep = 0; sweep < sweeps; sweep++)
        for (size_t i = 0; i < CELLS; i++)
            grid[i * STRIDE % CELLS] += 1;
    printf("%g\n", grid[CELLS / 2]);
    return 0;
}
