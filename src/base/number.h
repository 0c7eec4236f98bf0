/* Reads and rounds decimal numbers, in any locale. NaN stands for a figure that is absent. */
#pragma once

#include "base/span.h"

#include <math.h>

#define ABSENT ((double)NAN)
/* Above any 64-bit count, and small enough that no sum or ratio overflows. */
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

/* The larger of two, or the one that is known. */
static inline double larger(double a, double b)
{
    return a >= b || !is_known(b) ? a : b;
}

/* The sum of those that are known. */
static inline double add_known(double a, double b)
{
    return is_known(a) ? a + or_zero(b) : b;
}

struct decimal {
    double value;
    int places; /* digits printed after the mark */
    char mark;  /* '.', ',' or 0 */
    /* Like 1,234: the mark could be grouping thousands, and the value be 1000 times as large. */
    bool doubtful;
};

/* Reads a number that is not negative, with either decimal mark, grouping or an exponent. */
bool decimal_parse(struct span text, struct decimal *decimal);
/* The same, where no grouping is expected. Returns ABSENT for anything else. */
double number_parse(struct span text);

#define NUMBER_TEXT_SIZE 32
/* Writes up to 15 digits, so that a rounded figure shows no binary noise. Returns the length. */
size_t number_format(char text[NUMBER_TEXT_SIZE], double value);

double round_places(double value, int places);
/* For ratios: keeps about seven significant digits. */
double round_ratio(double value);
/* Removes the binary noise of adding or subtracting figures as large as `scale`. */
double round_noise(double value, double scale);

static inline double difference(double a, double b)
{
    return round_noise(a - b, larger(fabs(a), fabs(b)));
}

/* 100 * part / whole, or ABSENT if the whole is nothing. */
static inline double percent(double part, double whole)
{
    return whole > 0 ? round_ratio(100 * part / whole) : ABSENT;
}

/* Sorts the values. ABSENT if there are none. */
double median(double *values, size_t count);
