#include "base/number.h"

#include "base/vec.h"

static double power_of_ten(int exponent)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < (int)COUNT_OF(exact) ? exact[exponent] : pow(10, exponent);
}

/* A uint64_t holds 19 digits. Later digits are only counted, to keep the number's magnitude. */
struct digits {
    uint64_t value;
    int dropped;
};

static inline size_t take_digits(struct span *text, struct digits *digits)
{
    const char *start = text->at, *at = start, *end = span_end(*text);
    uint64_t value = digits->value;
    for (; at < end && is_digit(*at); at++) {
        if (__builtin_expect(value < UINT64_MAX / 10 - 1, true))
            value = 10 * value + (uint64_t)(*at - '0');
        else
            digits->dropped++;
    }
    digits->value = value;
    *text = span_between(at, end);
    return (size_t)(at - start);
}

/* Reads groups of thousands, such as the ",234,567" of 1,234,567.8. A lone ",234" is a fraction. */
static void take_groups(struct span *text, struct digits *digits)
{
    static const char *const separators[] = {",", ".", " ", "'", "\u00a0", "\u202f"};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        struct span rest = *text;
        struct digits grouped = *digits;
        size_t groups = 0;
        for (; span_strip_prefix(&rest, separators[i]); groups++)
            if (take_digits(&rest, &grouped) != 3)
                return;
        bool could_be_mark = i < 2, mark_follows = span_starts(rest, ".") || span_starts(rest, ",");
        if (groups && (groups > 1 || !could_be_mark || mark_follows)) {
            *text = rest;
            *digits = grouped;
            return;
        }
    }
}

static bool parse_exponent(struct span text, int *exponent)
{
    if (!span_strip_prefix(&text, "e") && !span_strip_prefix(&text, "E"))
        return false;
    bool negative = span_strip_prefix(&text, "-");
    if (!negative)
        span_strip_prefix(&text, "+");
    struct digits digits = {0};
    if (!take_digits(&text, &digits) || digits.value > 300)
        return false;
    *exponent = negative ? -(int)digits.value : (int)digits.value;
    return !text.length;
}

__attribute__((noinline)) static bool parse_any_decimal(struct span text, struct decimal *decimal)
{
    struct digits digits = {0};
    if (text.length > 64)
        return false;
    size_t whole = take_digits(&text, &digits), places = 0;
    bool could_group = text.length >= 4 && whole <= 3 && digits.value;
    if (could_group)
        take_groups(&text, &digits);
    decimal->mark = 0;
    decimal->doubtful = false;
    if (text.length && (text.at[0] == '.' || text.at[0] == ',')) {
        decimal->mark = text.at[0];
        decimal->doubtful = could_group && text.length == 4 && digits.value < 1000;
        text = span_from(text, 1);
        places = take_digits(&text, &digits);
    }
    int exponent = 0;
    if (!(whole + places) || (text.length && !parse_exponent(text, &exponent)))
        return false;
    decimal->doubtful &= places == 3;
    decimal->places = (int)places - exponent;
    int shift = decimal->places - digits.dropped;
    double value = (double)digits.value;
    value = shift >= 0 ? value / power_of_ten(shift) : value * power_of_ten(-shift);
    decimal->value = value < SMALLEST_NUMBER ? 0 : value;
    return value <= LARGEST_NUMBER;
}

/* Nearly every number is as plain as 12.34, and is read here without the slower general parser. */
bool decimal_parse(struct span text, struct decimal *decimal)
{
    const size_t most_exact_digits = 15, places_of_a_group = 3;
    const char *at = text.at, *end = span_end(text), *point = NULL;
    uint64_t digits = 0;
    for (; at < end && is_digit(*at); at++)
        digits = 10 * digits + (uint64_t)(*at - '0');
    if (at > text.at && at < end && *at == '.')
        for (point = at++; at < end && is_digit(*at); at++)
            digits = 10 * digits + (uint64_t)(*at - '0');
    size_t places = point ? (size_t)(at - point) - 1 : 0;
    if (at < end || !text.length || text.length > most_exact_digits || places == places_of_a_group)
        return parse_any_decimal(text, decimal);
    *decimal = (struct decimal){.value = (double)(int64_t)digits / power_of_ten((int)places),
                                .places = (int)places,
                                .mark = point ? '.' : 0};
    return true;
}

double number_parse(struct span text)
{
    struct decimal decimal;
    return decimal_parse(text, &decimal) ? decimal.value : ABSENT;
}

size_t number_format(char text[NUMBER_TEXT_SIZE], double value)
{
    /* Numbers with up to two decimals bypass printf, which halves the time of writing CSV. */
    uint64_t hundredths = fabs(value) < 1e13 ? (uint64_t)(100 * fabs(value) + 0.5) : 0;
    if ((double)hundredths / 100 != fabs(value))
        return (size_t)snprintf(text, NUMBER_TEXT_SIZE,
                                value == floor(value) && fabs(value) < 1e19 ? "%.0f" : "%.15g",
                                value);
    int places = (hundredths % 100 != 0) + (hundredths % 10 != 0);
    char reversed[NUMBER_TEXT_SIZE];
    size_t count = 0, length = 0;
    for (uint64_t rest = hundredths / (uint64_t)power_of_ten(2 - places); rest || places >= 0;
         rest /= 10) {
        reversed[count++] = (char)('0' + rest % 10);
        if (--places == 0)
            reversed[count++] = '.';
    }
    if (value < 0)
        text[length++] = '-';
    while (count)
        text[length++] = reversed[--count];
    text[length] = '\0';
    return length;
}

double round_places(double value, int places)
{
    double scale = power_of_ten(places);
    /* Adding zero turns -0 into 0. */
    return nearbyint(value * scale) / scale + 0.0;
}

static double round_digits(double value, double scale, int digits)
{
    if (!isfinite(scale) || fabs(scale) < SMALLEST_NUMBER)
        return value + 0.0;
    int places = digits - 1 - (int)floor(ilogb(scale) * (M_LN2 / M_LN10));
    return round_places(value, places > 0 ? places : 0);
}

double round_ratio(double value)
{
    return round_digits(value, value, 7);
}

double round_noise(double value, double scale)
{
    return round_digits(value, scale, 12);
}

static int ascending(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

double median(double *values, size_t count)
{
    if (!count)
        return ABSENT;
    qsort(values, count, sizeof *values, ascending);
    double upper = values[count / 2];
    return count % 2 ? upper : round_noise((values[count / 2 - 1] + upper) / 2, upper);
}
