/* The headline of a sweep, which adds what each parameter does. */
#include "report/plans/views.h"
#include "report/wording.h"

/* "gcc" speaks for itself, but "4" needs its parameter. */
static const char *setting_text(struct pool *pool, const finding *found, const char *key)
{
    const char *value = finding_text(found, key);
    return value && !is_known(number_parse(span_of(value)))
               ? value
               : pool_printf(pool, "%s=%s", finding_text(found, "parameter"), value ? value : "");
}

static const char *size_text(struct pool *pool, double pct)
{
    return pool_printf(pool, "%.*f%%", fabs(pct) < 9.95 ? 1 : 0, fabs(pct));
}

/* One end of the range of a value's effects. */
struct end {
    double pct;
    const char *context;
    bool is_change, is_tie;
};

static struct end end_of(struct pool *pool, const finding *found, const char *which)
{
    struct span verdict = span_of(finding_text(found, pool_printf(pool, "%s_verdict", which)));
    return (struct end){finding_number(found, pool_printf(pool, "%s_pct", which)),
                        finding_text(found, pool_printf(pool, "%s_with", which)),
                        span_in(verdict, "faster slower"), span_is(verdict, "tie")};
}

static const char *verb_of(struct end end)
{
    return end.pct < 0 ? "gains" : "loses";
}

/* Returns a text such as "gains 21% with gcc and nothing with clang". */
static const char *effect_text(struct pool *pool, const finding *found)
{
    struct end first = end_of(pool, found, "lowest"), second = end_of(pool, found, "highest");
    if (!first.is_change) {
        struct end other = first;
        first = second;
        second = other;
    }
    const char *one = size_text(pool, first.pct), *two = size_text(pool, second.pct);
    if (!first.context && !strcmp(one, two))
        return pool_printf(pool, "%s %s throughout", verb_of(first), one);
    if (!first.context)
        return pool_printf(pool, "%s %s to %s throughout", verb_of(first),
                           first.pct < 0 ? two : one, first.pct < 0 ? one : two);
    const char *start = pool_printf(pool, "%s %s with %s", verb_of(first), one, first.context);
    if (finding_number(found, "interacts") == 0 || !(second.is_change || second.is_tie))
        return start;
    if (second.is_tie)
        return pool_printf(pool, "%s and nothing with %s", start, second.context);
    if ((first.pct < 0) == (second.pct < 0))
        return pool_printf(pool, "%s and %s with %s", start, two, second.context);
    return pool_printf(pool, "%s but loses %s with %s", start, two, second.context);
}

static void say_effects(struct text *text, const struct diff *d)
{
    struct pool *pool = text->pool;

    VEC_EACH (found, d->notes) {

        if (finding_is(found, "main_parameter"))
            SAY(text, "The choice of %s matters most.", finding_text(found, "parameter"));
        if (finding_is(found, "main_parameter") || finding_is(found, "parameter_effect"))
            SAY(text, "Against %s, %s %s.", setting_text(pool, found, "against"),
                setting_text(pool, found, "value"), effect_text(pool, found));
    }
}

static void say_growth(struct text *text, const struct diff *d, const finding *growth)
{
    struct pool *pool = text->pool;
    double exponent = finding_number(growth, "exponent");
    SAY(text, "From %s to %s, %s grows %s-fold: %s.", setting_text(pool, growth, "against"),
        finding_text(growth, "value"), d->evidence->basis.measure,
        factor_text(pool, finding_number(growth, "factor")),
        fabs(exponent - 1) < 0.02 ? "in proportion"
                                  : pool_printf(pool, "as %s to the power %.2f",
                                                finding_text(growth, "parameter"), exponent));
}

bool view_sweep(struct pool *pool, const comparison *c, struct view *view)
{
    const struct diff *d = &c->diff;
    const finding *growth = NULL;
    VEC_EACH (found, d->notes)
        growth = finding_is(found, "grows_with") ? found : growth;
    struct text effects = {.pool = pool};
    say_effects(&effects, d);
    if (growth) {
        /* The largest problem is bound to be the slowest, so no ranking or function is shown. */
        say_growth(&effects, d, growth);
        say_failed(&effects, d);
        *view = (struct view){.summary = text_string(&effects), .hides_functions = true};
    } else if (effects.bytes.count) {
        view->summary = pool_printf(pool, "%s %s", summarise(pool, d), text_string(&effects));
        view->changes = explain_changes(pool, d);
    }
    return view->summary;
}
