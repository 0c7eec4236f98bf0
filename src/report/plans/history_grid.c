/* The table of a history's series. */
#include "report/plans/views.h"
#include "report/wording.h"

enum {
    WIDEST_SPARKLINE = 40
};

/* A sparkline spans at least this factor, so that a steady series looks flat. */
static const double least_range = 1.15;

/* Each bar is the median of a stretch of points, or NaN if the stretch has no total. */
static size_t condense(struct pool *pool, const double *totals, size_t points,
                       double bars[WIDEST_SPARKLINE])
{
    size_t width = at_most(points, WIDEST_SPARKLINE);
    double *stretch = POOL_ARRAY(pool, double, points / width + 1);
    for (size_t bar = 0; bar < width; bar++) {
        size_t count = 0;
        for (size_t point = bar * points / width; point < (bar + 1) * points / width; point++)
            count += is_known(stretch[count] = totals[point]);
        bars[bar] = median(stretch, count);
    }
    return width;
}

static const char *sparkline(struct pool *pool, const double *totals, size_t points)
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t top = COUNT_OF(blocks) - 1;
    double bars[WIDEST_SPARKLINE], sorted[WIDEST_SPARKLINE];
    size_t width = condense(pool, totals, points, bars), count = 0;
    for (size_t bar = 0; bar < width; bar++)
        count += is_known(sorted[count] = bars[bar]);
    if (!is_known(median(sorted, count)))
        return NULL;
    /* The highest bar may go off the scale, as an outlier would flatten all the rest. */
    double low = sorted[0], high = fmax(sorted[count - 1 - (count > 4)], low * least_range);
    struct text line = {.pool = pool};
    for (size_t bar = 0; bar < width; bar++) {
        double height = high > low ? (bars[bar] - low) / (high - low) * (double)top : 0;
        text_append(&line,
                    span_of(is_known(bars[bar]) ? blocks[lround(fmax(0, fmin(height, (double)top)))]
                                                : "·"));
    }
    return text_string(&line);
}

static void add_series(struct grid *grid, const comparison *c, const struct history_series *series)
{
    const struct evidence *e = c->diff.evidence;
    struct pool *pool = grid->pool;
    const struct outcome *newest =
        series->newest == NO_INDEX ? NULL : &c->diff.ranking.outcomes[series->newest];
    double level = series->level == NO_INDEX ? ABSENT : e->totals[series->level].value;
    grid_add(grid, series->name, TONE_PLAIN);
    grid_add(grid, sparkline(pool, series->totals, c->history->points.count), TONE_PLAIN);
    /* Without a step, the first point differs from the others by noise alone. */
    bool has_moved = (series->steps.count || series->drift) && is_known(series->overall_pct);
    grid_add(grid, has_moved ? change_text(pool, series->overall_pct) : NULL, TONE_PLAIN);
    grid_add(grid,
             is_known(series->noise_pct) ? pool_printf(pool, "%.1f%%", series->noise_pct) : NULL,
             TONE_QUIET);
    grid_add(grid, is_known(level) ? amount_text(pool, e, level, PLAIN) : NULL, TONE_PLAIN);
    grid_add(grid,
             newest && !newest->failed ? amount_text(pool, e, newest->total->value, PLAIN) : NULL,
             TONE_PLAIN);
    grid_add(grid,
             newest && is_compared(e, series->newest) ? signed_change_text(pool, e, &newest->change)
                                                      : NULL,
             newest ? verdict_tone(newest) : TONE_PLAIN);
    grid_add(grid, newest ? verdict_word(c, series->newest) : "gone",
             newest ? verdict_tone(newest) : TONE_QUIET);
}

struct grid history_grid(struct pool *pool, const comparison *c)
{
    struct grid grid = {.pool = pool};
    grid_column(&grid, "Build", ROLE_NAME);
    grid_column(&grid, measure_title(pool, c->diff.evidence), ROLE_WORD);
    grid_column(&grid, "Since first", ROLE_NUMBER);
    grid_column(&grid, "Noise", ROLE_NUMBER);
    grid_column(&grid, "Before", ROLE_NUMBER);
    grid_column(&grid, "Newest", ROLE_NUMBER);
    grid_column(&grid, "Change", ROLE_NUMBER);
    grid_column(&grid, "Verdict", ROLE_WORD);
    VEC_EACH (series, c->history->series)
        add_series(&grid, c, series);
    return grid_finish(&grid);
}
