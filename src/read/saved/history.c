#include "read/saved/history.h"

#include "base/text.h"

struct history_reader {
    struct input *input;
    saved_series_list list;
};

static void count_item(struct json_stream *stream, const char *key, void *count)
{
    (void)key;
    *(double *)count += json_stream_value(stream) != json_null();
}

static void read_series_member(struct json_stream *stream, const char *key, void *context)
{
    struct history_reader *reader = context;
    struct saved_series *series = &VEC_LAST(reader->list);
    if (!strcmp(key, "name"))
        series->name = text_keep(reader->input->pool,
                                 saved_text(reader->input, json_stream_value(stream), "name"));
    else if (!strcmp(key, "noise_pct"))
        series->noise_pct = json_number_value(json_stream_value(stream));
    else if (!strcmp(key, "totals"))
        json_stream_array(stream, count_item, &series->points);
    else
        json_stream_skip(stream);
}

static void read_series(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct history_reader *reader = context;
    VEC_PUSH(reader->input->pool, reader->list, (struct saved_series){0});
    json_stream_object(stream, read_series_member, reader);
}

static void read_history_member(struct json_stream *stream, const char *key, void *reader)
{
    if (!strcmp(key, "series"))
        json_stream_array(stream, read_series, reader);
    else
        json_stream_skip(stream);
}

saved_series_list saved_history_read(struct input *input, struct json_stream *stream)
{
    struct history_reader reader = {.input = input};
    json_stream_object(stream, read_history_member, &reader);
    return reader.list;
}

void saved_history_attach(const saved_series_list *list, const struct map *runs_by_name,
                          struct reading *reading)
{
    VEC_EACH (series, *list) {
        if (!series->name || series->noise_pct <= 0)
            continue;
        uint32_t level = map_get(
            runs_by_name, key_string(pool_printf(reading->scratch, "%s before", series->name)));
        for (size_t i = 0; level != NO_INDEX && i < reading->runs.at[level].repeats.count; i++) {
            double *figures = reading->runs.at[level].repeats.at[i]->figures;
            if (is_known(figures[FIGURE_SERIES_NOISE]))
                break;
            figures[FIGURE_SERIES_NOISE] = fmin(series->noise_pct, LARGEST_NUMBER);
            /* The newest point and the level's median each take a degree of freedom. */
            figures[FIGURE_SERIES_FREEDOM] = fmax(1, series->points - 2);
        }
    }
}
