/* Writes the custom JSON format of github-action-benchmark. */
#include "report/feed.h"
#include "write/json_writer.h"

void write_github_benchmark(struct output *out, const comparison *c)
{
    struct json *json = &(struct json){.out = out};
    series_list list = feed_series(out->pool, c);
    json_open(json, NULL, '[');
    VEC_EACH (series, list) {
        /* The action divides by the previous value, so a zero would raise a false alert. */
        if (or_zero(series->value) <= 0)
            continue;
        json_new_line(json, 1);
        json_open(json, NULL, '{');
        json_text(json, "name", series->name);
        json_text(json, "unit", series->unit);
        json_number(json, "value", series->value);
        if (is_known(series->lowest))
            json_text(json, "range",
                      pool_printf(out->pool, "%g to %g", series->lowest, series->highest));
        json_close(json);
    }
    json_new_line(json, 0);
    json_close(json);
    output_text(out, "\n");
}
