/*
 * Release 1.1 saved the noise of a history only with its series. A level needs it, so that the
 * newest point gets the same verdict when the result is read back.
 */
#pragma once

#include "read/saved/values.h"

struct saved_series {
    const char *name;
    double noise_pct, points;
};

typedef VEC(struct saved_series) saved_series_list;

saved_series_list saved_history_read(struct input *input, struct json_stream *stream);
void saved_history_attach(const saved_series_list *list, const struct map *runs_by_name,
                          struct reading *reading);
