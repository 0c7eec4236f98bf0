/* Interprets one field of an input table: a column's title, a number or a time. */
#pragma once

#include "io/input.h"

/*
 * Tells whether a title is in a list, ignoring case, spaces and punctuation. The list has only
 * lower-case letters and digits, with a space between titles: "time times" matches "Time (s)".
 */
bool title_is(struct span title, const char *titles);
/*
 * Applies title_is to an array of lists, and returns the index of the first that matches, or
 * `count` if none does. A list may be NULL.
 */
size_t title_index(struct span title, const char *const *lists, size_t count);

/* Tells whether a field is empty, or is NA as R or a spreadsheet spells it. */
static inline bool field_is_absent(struct span field)
{
    if (field.length == 2)
        return (field.at[0] | ' ') == 'n' && (field.at[1] | ' ') == 'a';
    return !field.length ||
           (!is_digit(field.at[0]) && (span_is_like(field, "N/A") || span_is_like(field, "#N/A")));
}

/* A number style records how a file has written its numbers so far. A new style is zeroed. */
struct number_style {
    char mark;          /* The decimal mark is '.' or ',', or 0 until a number has shown it. */
    bool assumed_point; /* The point in a number such as 1.234 was taken to be the decimal mark. */
    int places;         /* No number so far has had more decimals than `places`. */
};

/*
 * Returns the number in a field, which may end in %, or NaN if the field is absent. Fails on a
 * negative number or any other text.
 */
double field_number(const struct input *input, struct number_style *style, struct span field,
                    bool is_count);
/*
 * Returns the largest error that printing can have caused in a number: half a unit of its last
 * decimal, where the style counts as having two to six decimals.
 */
double number_style_rounding(const struct number_style *style);

/* Returns the length in seconds of a unit such as "ns" or "msec", or NaN for any other text. */
double seconds_in(struct span unit);
/* Returns the seconds in a text such as "1.5", "20ms" or "7.5 seconds", or NaN for other texts. */
double seconds_parse(struct span text);
