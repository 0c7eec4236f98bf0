#include "report/wording.h"

static const char *count_text(struct pool *pool, double value, const char *plus)
{
    static const char prefixes[] = "kMGTPE";
    if (fabs(value) < 1e5)
        return pool_printf(pool, "%s%.*f", plus,
                           value == nearbyint(value) || fabs(value) >= 1000 ? 0 : 2, value);
    size_t prefix = 0;
    for (value /= 1000; fabs(value) >= 999.95 && prefixes[prefix + 1]; prefix++)
        value /= 1000;
    /* A large count has four significant digits, as in 1.200G, 12.00G and 120.0G. */
    int places = 3 - (fabs(value) >= 9.9995) - (fabs(value) >= 99.995);
    return pool_printf(pool, "%s%.*f%c", plus, places, value, prefixes[prefix]);
}

int figure_places(const struct evidence *e, enum metric metric)
{
    return metrics[metric].unit == UNIT_SECONDS && is_ranked(e) ? e->decimals : 2;
}

const char *figure_text(struct pool *pool, const struct evidence *e, enum metric metric,
                        double value, enum sign sign)
{
    int places = figure_places(e, metric);
    value = round_places(value, places);
    const char *plus = sign == SIGNED && value > 0 ? "+" : "";
    return metric_is_count(metric) ? count_text(pool, value, plus)
                                   : pool_printf(pool, "%s%.*f", plus, places, value);
}

const char *amount_text(struct pool *pool, const struct evidence *e, double value, enum sign sign)
{
    const char *unit = metric_is_count(e->basis.cost) ? "" : " s";
    if (!is_ranked(e))
        unit = sign == SIGNED ? " points" : "%";
    return pool_printf(pool, "%s%s", figure_text(pool, e, e->basis.cost, value, sign), unit);
}

const char *change_text(struct pool *pool, double pct)
{
    pct = round_places(pct, 2);
    return pool_printf(pool, fabs(pct) >= 1000 ? "%s%.0f%%" : "%s%.2f%%", pct > 0 ? "+" : "", pct);
}

const char *signed_change_text(struct pool *pool, const struct evidence *e,
                               const struct judgement *change)
{
    return is_known(change->delta_pct) ? change_text(pool, change->delta_pct)
                                       : amount_text(pool, e, change->delta, SIGNED);
}

static const char *percent_text(struct pool *pool, double pct)
{
    return pool_printf(pool, "%.*f%%", fabs(pct) < 0.1 ? 2 : 1, fabs(pct));
}

const char *margin_text(struct pool *pool, const struct evidence *e, const struct judgement *change,
                        const char *other)
{
    double factor = 1 + change->delta_pct / 100;
    if (factor >= 2)
        return pool_printf(pool, "%.1f times the %s%s%s", factor, e->basis.measure,
                           other ? " of " : "", other ? other : "");
    if (other && factor <= 0.5 && factor > 0)
        return pool_printf(pool, "%s in %s", brief_margin_text(pool, change, other),
                           e->basis.measure);
    const char *size = is_known(change->delta_pct)
                           ? percent_text(pool, change->delta_pct)
                           : amount_text(pool, e, fabs(change->delta), PLAIN);
    bool is_plural = metric_is_count(e->basis.cost) && span_ends(span_of(e->basis.measure), "s");
    const char *less = is_plural ? "fewer" : "less";
    const char *aside = "";
    if (factor <= 0.5 && factor > 0)
        aside = pool_printf(pool, " (%.1f times as fast)", 1 / factor);
    else if (isfinite(half_width_pct(change)))
        aside = pool_printf(pool, " (±%s)", percent_text(pool, half_width_pct(change)));
    return pool_printf(
        pool, "%s %s %s%s%s%s", size,
        (is_known(change->delta_pct) ? change->delta_pct : change->delta) > 0 ? "more" : less,
        e->basis.measure, other ? " than " : "", other ? other : "", aside);
}

const char *brief_margin_text(struct pool *pool, const struct judgement *gain, const char *other)
{
    double factor = 1 + gain->delta_pct / 100;
    if (factor <= 0.5 && factor > 0)
        return pool_printf(pool, "%.1f times as fast as %s", 1 / factor, other);
    return pool_printf(pool, "%s less than %s", percent_text(pool, gain->delta_pct), other);
}

const char *probably(const struct judgement *change)
{
    return change->is_probable || change->may_be_chance ? "probably " : "";
}

const char *seconds_text(struct pool *pool, double seconds)
{
    int places = seconds > 0 && seconds < 0.1 ? 1 - (int)floor(log10(seconds)) : 2;
    return pool_printf(pool, "%.*f s", places, seconds);
}

const char *total_text(struct pool *pool, const struct evidence *e, size_t run)
{
    if (run == NO_INDEX || !is_known(e->totals[run].value))
        return NULL;
    return amount_text(pool, e, e->totals[run].value, PLAIN);
}

const char *known_text(struct pool *pool, const char *format, double value)
{
    return is_known(value) ? pool_printf(pool, format, value) : NULL;
}

const char *measure_title(struct pool *pool, const struct evidence *e)
{
    /* The name of a perf event, such as "cycles", is not capitalised. */
    bool is_event =
        metric_is_count(e->basis.cost) && run_fact(&e->plan.runs[e->plan.baseline], FACT_EVENT);
    return is_event ? e->basis.measure : capitalised(pool, e->basis.measure);
}

const char *metric_title(struct pool *pool, const struct evidence *e, enum metric metric)
{
    if (metric == METRIC_TIME &&
        is_known(run_figure(&e->plan.runs[e->plan.baseline], FIGURE_CPU_TIME)))
        return "CPU time (s)";
    if (metric == METRIC_COVERAGE && !is_ranked(e))
        return "Share (%)";
    return metric == e->basis.cost && metric_is_count(metric) ? measure_title(pool, e)
                                                              : metrics[metric].title;
}

const char *capitalised(struct pool *pool, const char *text)
{
    return pool_printf(pool, "%c%s", is_lower(*text) ? *text - 'a' + 'A' : *text,
                       text + (*text != '\0'));
}

const char *position_text(struct pool *pool, const struct function *function)
{
    if (function->called_at)
        return pool_printf(pool, "from %s", function->called_at->spelling);
    if (!function->baseline_start)
        return function->source;
    struct source_range old = source_start(function->baseline_start);
    return span_equal(old.file, source_start(function->start).file)
               ? pool_printf(pool, "%s (was %u)", function->source, old.first)
               : pool_printf(pool, "%s (was %s)", function->source,
                             function->baseline_start->spelling);
}
