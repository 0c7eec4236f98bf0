#include "io/field.h"

#include "base/number.h"

bool title_is(struct span title, const char *titles)
{
    char reduced[96];
    size_t length = 0;
    if (title.length > sizeof reduced)
        return false;
    for (const char *c = title.at; c < span_end(title); c++)
        if (is_word(*c) && *c != '_')
            reduced[length++] = (char)(is_upper(*c) ? *c - 'A' + 'a' : *c);
    return span_in((struct span){reduced, length}, titles);
}

size_t title_index(struct span title, const char *const *lists, size_t count)
{
    size_t index = 0;
    while (index < count && !(lists[index] && title_is(title, lists[index])))
        index++;
    return index;
}

#define RESAVE "save the numbers with decimal points and no separators"

double field_number(const struct input *input, struct number_style *style, struct span field,
                    bool is_count)
{
    if (field_is_absent(field))
        return ABSENT;
    struct span digits = field;
    if (span_strip_suffix(&digits, "%"))
        digits = span_trim(digits);
    struct decimal number;
    /* A minus sign is allowed only on zero, since a tiny rounding error can print as -0.00. */
    bool negative = span_strip_prefix(&digits, "-");
    if (!decimal_parse(digits, &number) || (negative && number.value > 0))
        input_fail(input, "expected a number from 0 up, or NA, but found '%.*s'",
                   SPAN_BRIEF(field));
    if (number.doubtful && number.mark != style->mark) {
        /*
         * In 1,234 or 1.234 the mark separates thousands if the field is a count, or if earlier
         * numbers had a different decimal mark.
         */
        if (style->mark || is_count)
            return nearbyint(1000 * number.value);
        if (number.mark == ',')
            input_fail(input, "'%.*s' could have a decimal comma or a thousands separator; " RESAVE,
                       SPAN_BRIEF(field));
        style->assumed_point = true;
    } else if (number.mark && number.mark != style->mark) {
        if (style->assumed_point && number.mark == ',')
            input_fail(input,
                       "'%.*s' has a decimal comma, so the points in the numbers before it could "
                       "be thousands separators; " RESAVE,
                       SPAN_BRIEF(field));
        style->assumed_point = false;
        style->mark = number.mark;
    }
    if (number.places > style->places)
        style->places = number.places;
    return number.value;
}

double number_style_rounding(const struct number_style *style)
{
    /*
     * A file is taken to have at least two decimals, because spreadsheets drop trailing zeros, and
     * at most six, because MAQAO computes in single precision however many digits it prints.
     */
    int places = (int)fmin(fmax(style->places, 2), 6);
    return round_places(0.5 * pow(10, -places), places + 1);
}

double seconds_in(struct span unit)
{
    static const char *const units[] = {"s sec second seconds", "ms msec milliseconds",
                                        "us usec microseconds", "ns nsec nanoseconds"};
    static const double seconds[] = {1, 1e-3, 1e-6, 1e-9, ABSENT};
    if (span_in(unit, "\u03bcs \u00b5s"))
        return 1e-6;
    return span_all(unit, is_word) ? seconds[title_index(unit, units, COUNT_OF(units))] : ABSENT;
}

double seconds_parse(struct span text)
{
    struct span number = text;
    size_t unit_length = span_strip_trailing(&number, is_letter);
    double unit = unit_length ? seconds_in(span_from(text, number.length)) : 1;
    return round_places(number_parse(span_trim(number)) * unit, 9);
}
