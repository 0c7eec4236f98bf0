#include "read/saved/values.h"

#include "base/limits.h"

struct span saved_text(const struct input *input, const json_t *value, const char *key)
{
    if (value && !json_is_null(value) && !json_is_string(value))
        input_fail(input, "\"%s\" should be a string", key);
    return span_of(json_string_value(value));
}

struct span saved_text_at(const struct input *input, const json_t *object, const char *key)
{
    return saved_text(input, json_object_get(object, key), key);
}

double saved_signed_number_at(const struct input *input, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        return ABSENT;
    double number = json_number_value(value);
    if (!json_is_number(value) || fabs(number) > LARGEST_NUMBER * LIMIT_SYMBOLS)
        input_fail(input, "\"%s\" should be a number", key);
    return fabs(number) < SMALLEST_NUMBER ? 0 : number;
}

double saved_number_at(const struct input *input, const json_t *object, const char *key)
{
    double number = saved_signed_number_at(input, object, key);
    if (number < 0)
        input_fail(input, "\"%s\" should be a number from 0 up", key);
    return number;
}

uint32_t saved_symbol(struct reading *reading, const struct input *input, const json_t *object)
{
    return reading_symbol(reading, input, saved_text_at(input, object, "name"),
                          saved_text_at(input, object, "module"),
                          saved_text_at(input, object, "source"));
}
