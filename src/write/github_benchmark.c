/* Writes the custom JSON format of github-action-benchmark, an array of benchmarks. */
#include "write/dashboards.h"
#include "write/json_writer.h"

void write_github_benchmark(struct output *out, const comparison *c)
{
    struct json *json = &(struct json){.out = out};
    benchmark_list list = list_benchmarks(out->pool, c);
    json_open(json, NULL, '[');
    VEC_EACH (one, list) {
        /* The action divides by the previous night's value, so a zero would raise a false alert. */
        if (or_zero(one->repeats.median) <= 0)
            continue;
        json_new_line(json, 1);
        json_open(json, NULL, '{');
        json_text(json, "name", one->name);
        json_text(json, "unit", one->unit);
        json_number(json, "value", one->repeats.median);
        if (is_known(one->repeats.lowest))
            json_text(
                json, "range",
                pool_printf(out->pool, "%g to %g", one->repeats.lowest, one->repeats.highest));
        json_close(json);
    }
    json_new_line(json, 0);
    json_close(json);
    output_text(out, "\n");
}
