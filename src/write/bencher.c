/* Writes the Bencher Metric Format, a JSON object with a member for each benchmark. */
#include "write/dashboards.h"
#include "write/json_writer.h"

void write_bencher(struct output *out, const comparison *c)
{
    struct json *json = &(struct json){.out = out};
    benchmark_list list = list_benchmarks(out->pool, c);
    json_open(json, NULL, '{');
    VEC_EACH (one, list) {
        json_new_line(json, 1);
        json_open(json, one->name, '{');
        json_open(json, one->measure, '{');
        json_number(json, "value", one->repeats.median);
        json_optional_number(json, "lower_value", one->repeats.lowest);
        json_optional_number(json, "upper_value", one->repeats.highest);
        json_close(json);
        json_close(json);
    }
    json_new_line(json, 0);
    json_close(json);
    output_text(out, "\n");
}
