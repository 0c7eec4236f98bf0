/* Writes the Bencher Metric Format: an object of benchmarks, each an object of measures. */
#include "report/feed.h"
#include "write/json_writer.h"

void write_bencher(struct output *out, const comparison *c)
{
    struct json *json = &(struct json){.out = out};
    series_list list = feed_series(out->pool, c);
    json_open(json, NULL, '{');
    VEC_EACH (series, list) {
        json_new_line(json, 1);
        json_open(json, series->name, '{');
        json_open(json, series->measure, '{');
        json_number(json, "value", series->value);
        json_optional_number(json, "lower_value", series->lowest);
        json_optional_number(json, "upper_value", series->highest);
        json_close(json);
        json_close(json);
    }
    json_new_line(json, 0);
    json_close(json);
    output_text(out, "\n");
}
