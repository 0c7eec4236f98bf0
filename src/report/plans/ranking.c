/* Words the headline of a plain ranking, and the effect of each parameter that the runs vary. */
#include "report/plans/overviews.h"

/* Returns a value such as "gcc" as it is, but a number with its parameter, as in "unroll=4". */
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

/*
 * The effect of a setting such as unroll=4 can depend on the other parameters, so a finding gives
 * the lowest and the highest effect.
 */
struct effect {
    double pct;
    /*
     * The context names the other parameters' values, such as "gcc", under which the effect was
     * seen. It is NULL if the effect is alike under all of them.
     */
    const char *context;
    bool is_change, is_tie;
};

static struct effect effect_of(struct pool *pool, const finding *found, const char *which)
{
    struct span verdict = span_of(finding_text(found, pool_printf(pool, "%s_verdict", which)));
    return (struct effect){finding_number(found, pool_printf(pool, "%s_pct", which)),
                           finding_text(found, pool_printf(pool, "%s_with", which)),
                           span_in(verdict, "faster slower"), span_is(verdict, "tie")};
}

static const char *verb_of(struct effect effect)
{
    return effect.pct < 0 ? "gains" : "loses";
}

/* Returns a text such as "gains 21% with gcc and nothing with clang". */
static const char *effect_text(struct pool *pool, const finding *found)
{
    struct effect first = effect_of(pool, found, "lowest"),
                  second = effect_of(pool, found, "highest");
    if (!first.is_change) {
        struct effect other = first;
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

static void say_growth(struct text *text, const struct diff *d, const finding *growth)
{
    struct pool *pool = text->pool;
    double exponent = finding_number(growth, "exponent"), factor = finding_number(growth, "factor");
    SAY(text, "From %s to %s, %s grows %.*f-fold: %s.", setting_text(pool, growth, "against"),
        finding_text(growth, "value"), d->evidence->basis.measure, factor < 9.95 ? 1 : 0, factor,
        fabs(exponent - 1) < 0.02 ? "in proportion"
                                  : pool_printf(pool, "as %s to the power %.2f",
                                                finding_text(growth, "parameter"), exponent));
}

void ranking_overview(struct pool *pool, comparison *c)
{
    const struct diff *d = &c->diff;
    const finding *growth = NULL;
    struct text effects = {.pool = pool};
    VEC_EACH (found, d->notes) {
        if (finding_is(found, "grows_with"))
            growth = found;
        if (finding_is(found, "main_parameter"))
            SAY(&effects, "The choice of %s matters most.", finding_text(found, "parameter"));
        if (finding_is(found, "main_parameter parameter_effect"))
            SAY(&effects, "Against %s, %s %s.", setting_text(pool, found, "against"),
                setting_text(pool, found, "value"), effect_text(pool, found));
    }
    if (growth) {
        /* The parameter is a problem size, so the runs do different work and none is a winner. */
        say_growth(&effects, d, growth);
        say_failed(&effects, d);
        c->sentences.summary = text_string(&effects);
        c->overview.hides_functions = c->overview.hides_waterfalls = true;
    } else {
        c->sentences.summary = pool_printf(pool, "%s%s%s", summarise(pool, d),
                                           effects.bytes.count ? " " : "", text_string(&effects));
        c->sentences.changes = explain_changes(pool, d, c->shown.shows_all);
    }
}
