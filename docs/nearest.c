/* Finds each point's nearest neighbour. walkthrough.md tunes this program. */
#include <stdio.h>

enum {
    POINTS = 3000,
    DIMENSIONS = 128
};

static float points[POINTS][DIMENSIONS];

float distance(const float *a, const float *b, int dimensions);

__attribute__((noinline)) float distance(const float *a, const float *b, int dimensions)
{
    float sum = 0;
    for (int i = 0; i < dimensions; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static int nearest(int point)
{
    int best = point;
    float least = 1e30F;
    for (int other = 0; other < POINTS; other++) {
        float d = distance(points[point], points[other], DIMENSIONS);
        if (other != point && d < least) {
            least = d;
            best = other;
        }
    }
    return best;
}

int main(void)
{
    unsigned seed = 1;
    for (int point = 0; point < POINTS; point++) {
        for (int i = 0; i < DIMENSIONS; i++) {
            seed = seed * 1664525 + 1013904223;
            points[point][i] = (float)(seed >> 24);
        }
    }
    long checksum = 0;
    for (int point = 0; point < POINTS; point++)
        checksum += nearest(point);
    printf("%ld\n", checksum);
    return 0;
}
