/* Reads and rounds decimal numbers, in any locale. NaN stands for a figure that is absent. */
#pragma once

#include "base/span.h"

#include <math.h>

#define ABSENT ((double)NAN)
/*
 * A number above LARGEST_NUMBER is not read, and one below SMALLEST_NUMBER is read as 0, so that no
 * sum or ratio overflows.
 */
#define LARGEST_NUMBER 1e20
#define SMALLEST_NUMBER 1e-30

static inline bool is_known(double value)
{
    return !isnan(value);
}

static inline double or_zero(double value)
{
    return is_known(value) ? value : 0;
}

/* Returns the larger of two numbers, ignoring one that is NaN. */
static inline double larger(double a, double b)
{
    return a >= b || !is_known(b) ? a : b;
}

/* Adds two numbers, ignoring one that is NaN. The sum of two NaNs is NaN. */
static inline double add_known(double a, double b)
{
    return is_known(a) ? a + or_zero(b) : b;
}

static inline size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

static inline size_t at_least(size_t value, size_t limit)
{
    return value > limit ? value : limit;
}

struct decimal {
    double value;
    int places;
    char mark; /* The decimal mark is '.' or ',', or 0 if the text has none. */
    /* A number such as 1,234 is doubtful, as it could mean either 1.234 or 1234. */
    bool doubtful;
};

/* Reads a number that is not negative, with either decimal mark, grouping or an exponent. */
bool decimal_parse(struct span text, struct decimal *decimal);
/* Returns the value that decimal_parse reads, or ABSENT if it fails, as on a negative number. */
double number_parse(struct span text);

#define NUMBER_TEXT_SIZE 32
/*
 * Prints at most 15 significant digits, so that 0.07 is not 0.070000000000000007, but all digits of
 * a whole number below 1e19. Returns the length.
 */
size_t number_format(char text[NUMBER_TEXT_SIZE], double value);

double round_places(double value, int places);
/* Rounds a ratio to about seven significant digits. */
double round_ratio(double value);
/* Rounds away the floating-point error of adding or subtracting numbers as large as `scale`. */
double round_noise(double value, double scale);

static inline double difference(double a, double b)
{
    return round_noise(a - b, larger(fabs(a), fabs(b)));
}

/* Returns `part` as a percentage of `whole`, or ABSENT if the whole is absent or not positive. */
static inline double percent(double part, double whole)
{
    return whole > 0 ? round_ratio(100 * part / whole) : ABSENT;
}

/* Returns the median, or ABSENT if there are no values. The values are left sorted. */
double median(double *values, size_t count);
