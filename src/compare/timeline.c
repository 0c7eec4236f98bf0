/* Puts the inputs of a history in order, and sorts their runs into series. */
#include "compare/history.h"

#include "base/limits.h"
#include "base/text.h"

struct point {
    const char *name, *date;
    double number; /* The number is the part of the name that varies, such as 10 in n10.json. */
    id_list runs;
};

typedef VEC(struct point) point_list;

static point_list list_points(struct pool *pool, const struct plan *plan)
{
    point_list points = {0};
    struct map by_name = {0};
    for (uint32_t run = 0; run < plan->count; run++) {
        const char *name = plan->runs[run].campaign;
        name = name ? name : plan->runs[run].name;
        uint32_t at = *map_insert(pool, &by_name, key_string(name), points.count);
        if (at >= points.count)
            VEC_PUSH(pool, points, (struct point){.name = name});
        struct point *point = &points.at[at];
        point->date = point->date ? point->date : run_fact(&plan->runs[run], FACT_DATE);
        VEC_PUSH(pool, point->runs, run);
    }
    return points;
}

/* Gives each point its number, and tells whether the names differ in that number alone. */
static bool number_points(const point_list *points)
{
    if (points->count < 2)
        return false;
    const char *first = points->at[0].name;
    size_t shared = strlen(first);
    VEC_EACH (point, *points)
        while (strncmp(point->name, first, shared) != 0)
            shared--;
    while (shared && is_digit(first[shared - 1]))
        shared--;
    const char *suffix = first + shared + strspn(first + shared, "0123456789");
    VEC_EACH (point, *points) {
        struct span digits = {point->name + shared, strspn(point->name + shared, "0123456789")};
        if (!digits.length || strcmp(span_end(digits), suffix) != 0)
            return false;
        point->number = number_parse(digits);
    }
    return true;
}

static int by_number(const void *first, const void *second)
{
    const struct point *a = first, *b = second;
    int order = ORDER(a->number, b->number);
    return order ? order : ORDER(a->runs.at[0], b->runs.at[0]);
}

static void check_dates(struct pool *pool, const point_list *points)
{
    const struct point *previous = NULL;
    VEC_EACH (point, *points) {
        if (!point->date)
            continue;
        /* Dates are in ISO 8601 and UTC, so they sort as text. */
        if (previous && strcmp(point->date, previous->date) < 0)
            pool_fail(pool, OVDIFF_ERROR_INPUT,
                      "--history: %s (%s) is given after %s (%s), but is older; give the oldest "
                      "first, or number the points to fix their order, as in 1=FILE 2=FILE",
                      point->name, point->date, previous->name, previous->date);
        previous = point;
    }
}

/*
 * A shell's wildcard puts n10 before n2, so numbered points are sorted. Numbers that count down,
 * as rotated files do, are taken to be in the right order. Returns whether the order has changed.
 */
static bool order_points(struct pool *pool, const point_list *points)
{
    bool is_numbered = number_points(points), rises = true, falls = true;
    for (size_t i = 1; i < points->count; i++) {
        rises &= points->at[i - 1].number <= points->at[i].number;
        falls &= points->at[i - 1].number > points->at[i].number;
    }
    if (!is_numbered || falls) {
        check_dates(pool, points);
        return false;
    }
    VEC_SORT(*points, by_number);
    return !rises;
}

/*
 * Returns the name of each run's series. A build that occurs in a point of several runs has a
 * series of its own. All remaining runs are alone in their points, and share one series, which is
 * named after their build if they all have the same one, and otherwise "total".
 */
static const char **series_names(struct pool *pool, const struct plan *plan,
                                 const point_list *points)
{
    const char **names = POOL_ARRAY(pool, const char *, plan->count), *lone_name = NULL;
    struct map builds = {0};
    VEC_EACH (point, *points) {
        for (size_t i = 0; point->runs.count > 1 && i < point->runs.count; i++) {
            const struct run *run = &plan->runs[point->runs.at[i]];
            names[point->runs.at[i]] = run->build ? run->build : "total";
            map_add(pool, &builds, key_string(names[point->runs.at[i]]));
        }
    }
    for (size_t run = 0; run < plan->count; run++) {
        const char *build = plan->runs[run].build;
        if (build && map_get(&builds, key_string(build)) != NO_INDEX)
            names[run] = build;
        else if (!names[run])
            lone_name = build && (!lone_name || !strcmp(lone_name, build)) ? build : "total";
    }
    for (size_t run = 0; run < plan->count; run++)
        names[run] = names[run] ? names[run] : lone_name;
    return names;
}

static struct history_series empty_series(struct pool *pool, const char *name, size_t points)
{
    struct history_series series = {name, POOL_ARRAY(pool, uint32_t, points),
                                    .totals = POOL_ARRAY(pool, double, points)};
    for (size_t point = 0; point < points; point++) {
        series.inputs[point] = NO_INDEX;
        series.totals[point] = ABSENT;
    }
    return series;
}

struct history *history_from_inputs(struct pool *pool, const struct evidence *all)
{
    struct history *history = POOL_NEW(pool, struct history);
    point_list points = list_points(pool, &all->plan);
    history->was_sorted = order_points(pool, &points);
    const char **names = series_names(pool, &all->plan, &points);
    struct map by_name = {0};
    VEC_EACH (point, points) {
        VEC_EACH (run, point->runs) {
            uint32_t at =
                *map_insert(pool, &by_name, key_string(names[*run]), history->series.count);
            if (at == LIMIT_SERIES)
                pool_fail(pool, OVDIFF_ERROR_INPUT,
                          "--history: there are more builds than the limit of %d", LIMIT_SERIES);
            if (at >= history->series.count)
                VEC_PUSH(pool, history->series, empty_series(pool, names[*run], points.count));
            struct history_series *series = &history->series.at[at];
            if (series->inputs[point - points.at] != NO_INDEX)
                pool_fail(pool, OVDIFF_ERROR_INPUT, "--history: the point %s has %s twice",
                          point->name, series->name);
            series->inputs[point - points.at] = *run;
            series->totals[point - points.at] = all->totals[*run].value;
        }
        VEC_PUSH(pool, history->points, point->name);
        VEC_PUSH(pool, history->dates, point->date);
    }
    return history;
}
