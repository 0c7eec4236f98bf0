/* A reason traces a function's change to one loop or line, and to differences in that code. */
#pragma once

#include "compare/table.h"
#include "model/finding.h"

enum reason_place {
    IN_LOOP,
    IN_LINE,
    OUTSIDE_LOOPS,
    WITH_PARTNER /* The hotspot is the whole function, together with its partner. */
};

struct reason {
    size_t run;
    const struct row *function;
    struct change of_function;
    enum reason_place place;
    const struct row *hotspot;
    struct change of_hotspot;
    struct hotspot_view before, after;
    const struct row *partner; /* Some of the function's time moved to or from this one. */
    finding_list causes;
    bool has_alike_vectors; /* Both builds vectorise the loop alike, so that is not the cause. */
    bool is_partial;        /* The time changed more than the causes can explain. */
    bool is_near_noise;     /* Two single runs can differ by as much. */
    bool is_other_setting;  /* The processor or the number of threads differs. */
};

typedef VEC(struct reason) reason_list;

/* What a profiler expects from fully vectorising the hottest loop of the fastest run. */
struct vector_headroom {
    size_t run;
    struct source_range source;
    double cost, speedup; /* The speed-up is 0 if it is small or not known. */
};

/* Adds a cause with the reason's function and source, and the values that follow its kind. */
#define ADD_REASON_CAUSE(pool, reason, kind, ...)                                                  \
    findings_add(pool, &(reason)->causes,                                                          \
                 FINDING(kind, (reason)->run, text_value("function", (reason)->function->label),   \
                         text_value("source", reason_source(pool, reason)), __VA_ARGS__))

/* Spells where the loop or line is in the reason's run, or else in its baseline. It may be NULL. */
static inline const char *reason_source(struct pool *pool, const struct reason *reason)
{
    return source_range_spelling(pool, reason->after.source.first ? reason->after.source
                                                                  : reason->before.source);
}

static inline bool reason_is_gain(const struct reason *reason)
{
    return reason->of_hotspot.delta < 0;
}

/* Returns the slower build's time in the loop over the faster one's. */
static inline double reason_factor(const struct reason *reason)
{
    double before = reason->of_hotspot.baseline, after = reason->of_hotspot.value;
    return reason_is_gain(reason) ? before / after : after / before;
}
