/* Reads and rounds decimal numbers, in any locale. NaN stands for a figure that is absent. */
#pragma once

#include "base/span.h"

#include <math.h>

#define ABSENT ((double)NAN)
/* Numbers are kept in this range, which holds any 64-bit count, so no sum or ratio overflows. */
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

/* Returns the larger number. If one of them is absent, it returns the other. */
static inline double larger(double a, double b)
{
    return a >= b || !is_known(b) ? a : b;
}

/* Adds the numbers that are known. The sum is absent only if both are. */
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
    int places; /* This many digits follow the mark. */
    char mark;  /* The mark is '.', ',' or 0. */
    /* In a number such as 1,234 the mark may group thousands, which makes it 1000 times larger. */
    bool doubtful;
};

/* Reads a number that is not negative, with either decimal mark, grouping or an exponent. */
bool decimal_parse(struct span text, struct decimal *decimal);
/* Returns the value that decimal_parse reads, or ABSENT if the text is no number. */
double number_parse(struct span text);

#define NUMBER_TEXT_SIZE 32
/* Writes up to 15 digits, so that a rounded figure shows no binary noise. Returns the length. */
size_t number_format(char text[NUMBER_TEXT_SIZE], double value);

double round_places(double value, int places);
/* Rounds a ratio to about seven significant digits. */
double round_ratio(double value);
/* Removes the binary noise of adding or subtracting figures as large as `scale`. */
double round_noise(double value, double scale);

static inline double difference(double a, double b)
{
    return round_noise(a - b, larger(fabs(a), fabs(b)));
}

/* Returns ABSENT if the whole is zero or absent. */
static inline double percent(double part, double whole)
{
    return whole > 0 ? round_ratio(100 * part / whole) : ABSENT;
}

/* Sorts the values in place. Returns ABSENT if there are none. */
double median(double *values, size_t count);
