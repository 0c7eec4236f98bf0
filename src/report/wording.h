/* Formats figures for people, so that sentences and tables spell them alike. */
#pragma once

#include "compare/evidence.h"
#include "compare/ranking.h"
#include "report/fit/labels.h"

enum sign {
    PLAIN,
    SIGNED
};

/* Returns how many decimals of a metric are shown. */
int figure_places(const struct evidence *e, enum metric metric);
/* Returns a figure of a metric, with no unit: "71.70", "+1.200G". */
const char *figure_text(struct pool *pool, const struct evidence *e, enum metric metric,
                        double value, enum sign sign);
/* Returns a total or a cost, with its unit where that is short: "+3.76 s". */
const char *amount_text(struct pool *pool, const struct evidence *e, double value, enum sign sign);
/* Returns a text such as "+5.98%". */
const char *change_text(struct pool *pool, double pct);
/* Returns a judgement's change in percent, or as an amount where the baseline is zero. */
const char *signed_change_text(struct pool *pool, const struct evidence *e,
                               const struct judgement *change);
/*
 * Returns a text such as "6.0% more wall time (±0.4%)" or "2.1 times the wall time". The text also
 * names `other`, the run that is compared with, unless that is NULL.
 */
const char *margin_text(struct pool *pool, const struct evidence *e, const struct judgement *change,
                        const char *other);
/* Words a gain without saying of what: "18.0% less than OTHER", or "2.9 times as fast as OTHER". */
const char *brief_margin_text(struct pool *pool, const struct judgement *gain, const char *other);
/* Returns "probably " for a verdict that is not sure, and else "". */
const char *probably(const struct judgement *change);
/* Formats seconds as "1.25 s", even if the comparison counts something else, such as cycles. */
const char *seconds_text(struct pool *pool, double seconds);
/* Returns a run's total, or NULL if the run failed or is NO_INDEX. */
const char *total_text(struct pool *pool, const struct evidence *e, size_t run);
/* Prints a number with a format such as "%.2f", or returns NULL if the number is NaN. */
const char *known_text(struct pool *pool, const char *format, double value);

/* Returns a title such as "Wall time". */
const char *measure_title(struct pool *pool, const struct evidence *e);
/* Returns a title such as "Time (s)", or the event's name. */
const char *metric_title(struct pool *pool, const struct evidence *e, enum metric metric);
const char *capitalised(struct pool *pool, const char *text);

/*
 * Returns a function's position in the user's source, such as "a.c:14 (was 12)", or NULL. A
 * library's template gets the line that calls it, as in "from a.c:20".
 */
const char *position_text(struct pool *pool, const struct function *function);
