/* Takes checked values out of ovdiff's JSON. A missing key and null are both absent. */
#pragma once

#include "io/json_stream.h"
#include "read/reading.h"

struct span saved_text(const struct input *input, const json_t *value, const char *key);
struct span saved_text_at(const struct input *input, const json_t *object, const char *key);
/* The first of these two refuses a negative number. */
double saved_number_at(const struct input *input, const json_t *object, const char *key);
double saved_signed_number_at(const struct input *input, const json_t *object, const char *key);
/* Returns the symbol with the object's "name", "module" and "source". */
uint32_t saved_symbol(struct reading *reading, const struct input *input, const json_t *object);
