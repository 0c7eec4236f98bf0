/* The custom format of github-action-benchmark. */
#include "report/feed.h"
#include "write/json_tree.h"

void write_github_benchmark(struct output *out, const comparison *c)
{
    struct json_tree *tree = json_tree_new(out, false);
    series_list list = feed_series(out->pool, c);
    const char *separator = "\n ";
    output_text(out, "[");
    VEC_EACH (series, list) {
        /* The action divides by the last value, and would raise an alert over a zero. */
        if (or_zero(series->value) <= 0)
            continue;
        json_t *entry = json_start(tree, json_object());
        json_put_text(tree, entry, "name", series->name);
        json_put_text(tree, entry, "unit", series->unit);
        json_put_number(tree, entry, "value", series->value);
        if (is_known(series->lowest))
            json_put_text(tree, entry, "range",
                          pool_printf(out->pool, "%g to %g", series->lowest, series->highest));
        output_text(out, separator);
        json_flush(tree);
        separator = ",\n ";
    }
    output_text(out, "\n]\n");
}
