/* Writes gauges that are both Prometheus text 0.0.4 and OpenMetrics 1.0. */
#include "report/feed.h"
#include "write/output.h"

static void put_label(struct output *out, char before, const char *name, const char *value)
{
    static escape_table escapes = {['\\'] = "\\\\", ['"'] = "\\\""};
    output_printf(out, "%c%s=\"", before, name);
    output_escaped(out, value, escapes);
    output_text(out, "\"");
}

static void put_gauge(struct output *out, const struct gauge *gauge)
{
    output_text(out, gauge->family->name);
    for (size_t i = 0; i < COUNT_OF(gauge->labels) && gauge->labels[i].value; i++)
        put_label(out, i ? ',' : '{', gauge->labels[i].name, gauge->labels[i].value);
    VEC_EACH (label, *gauge->parameters)
        put_label(out, ',', label->name, label->value);
    output_text(out, "} ");
    output_number(out, gauge->value);
    output_text(out, "\n");
}

void write_prometheus(struct output *out, const comparison *c)
{
    gauge_list gauges = feed_gauges(out->pool, c);
    VEC_EACH (gauge, gauges) {
        const struct gauge_family *family = gauge->family;
        if (gauge == gauges.at || gauge[-1].family != family)
            output_printf(out, "# HELP %s %s\n# TYPE %s gauge\n", family->name, family->help,
                          family->name);
        put_gauge(out, gauge);
    }
    output_text(out, "# EOF\n");
}
