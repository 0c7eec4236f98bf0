/* Notes on work that is spread unevenly over threads, or over the parts of a sum. */
#include "base/text.h"
#include "match/functions/categories.h"
#include "report/fit/labels.h"
#include "report/sentences/story.h"
#include "report/wording.h"

/* A thread or part straggles from this factor over the mean, and this share of the total. */
static const double far_above = 2, least_excess_pct = 2.5;
/* Threads wait unevenly by nature, so waiting and the runtimes count only from this factor. */
static const double extreme = 10;
/* Among fewer samples, one part has twice the mean by chance. */
static const double least_samples = 20;

enum {
    MOST_STRAGGLERS = 2
};

struct straggler {
    const char *name;
    size_t run;
    bool is_part;
    bool is_serial; /* it runs on one thread of several */
    double mean, largest, score;
};

static bool outranks(const struct straggler *a, const struct straggler *b)
{
    return !b->name || a->score > b->score ||
           (a->score == b->score && strcmp(a->name, b->name) < 0);
}

/* Keeps the worst few in order, each name once. */
static void consider(struct straggler worst[MOST_STRAGGLERS], struct straggler found)
{
    size_t at = 0;
    while (at + 1 < MOST_STRAGGLERS && worst[at].name && strcmp(worst[at].name, found.name) != 0)
        at++;
    if (!outranks(&found, &worst[at]))
        return;
    for (; at > 0 && outranks(&found, &worst[at - 1]); at--)
        worst[at] = worst[at - 1];
    worst[at] = found;
}

/* What shows a run's stragglers. */
struct gauge {
    enum metric cost, maximum;
    double parts;
    double total, least; /* of the mean thread or part, and the least excess worth a word */
};

static struct gauge gauge_for(const struct run *run)
{
    const struct profile *profile = run->repeats.at[0];
    struct gauge gauge = {METRIC_TIME, METRIC_MAX_TIME, 1, profile->figures[FIGURE_PROFILED_TIME],
                          ABSENT};
    if (profile_has(profile, METRIC_MAX_PART_EVENTS)) {
        bool has_events = profile_has(profile, METRIC_EVENTS);
        double parts = profile->figures[FIGURE_PARTS];
        gauge = (struct gauge){
            has_events ? METRIC_EVENTS : METRIC_SAMPLES, METRIC_MAX_PART_EVENTS, parts,
            profile->figures[has_events ? FIGURE_EVENTS : FIGURE_SAMPLES] / parts, ABSENT};
    }
    if (run->repeats.count == 1 && !run_failed(run) && gauge.total > 0 &&
        profile_has(profile, gauge.maximum))
        gauge.least = larger(gauge.total * least_excess_pct / 100,
                             10 * profile->figures[FIGURE_ROW_ROUNDING]);
    return gauge;
}

/* By symbol, as the maxima of several symbols add up to an upper bound only. */
static void search_symbols(const struct row *row, const struct symbol_cells *symbols, size_t run,
                           const struct gauge *gauge, struct straggler worst[MOST_STRAGGLERS])
{
    VEC_EACH (symbol, symbols->list) {
        double largest = cell_value(symbol->cell, gauge->maximum),
               mean = cell_value(symbol->cell, gauge->cost) / gauge->parts;
        bool is_part = gauge->maximum == METRIC_MAX_PART_EVENTS;
        bool is_chance =
            is_part && cell_value(symbol->cell, METRIC_SAMPLES) * largest / (mean * gauge->parts) <
                           least_samples;
        if (largest >=
                (row->about->is_waiting || row->fold != FOLD_NONE ? extreme : far_above) * mean &&
            largest - mean >= gauge->least && !is_chance)
            consider(worst, (struct straggler){
                                row->label, run, is_part,
                                !is_part && cell_value(symbol->cell, METRIC_THREADS) == 1 &&
                                    row->fold == FOLD_NONE,
                                mean, largest, (largest - mean) / (gauge->total + largest)});
    }
}

/* Marks the functions that may straggle. A symbol's maximum can lie in several of its loops. */
static void mark_suspects(const struct evidence *e, const struct profile *profile,
                          const struct gauge *gauge, bool *suspects)
{
    for (size_t row = 0; is_known(gauge->least) && row < profile->symbols.count; row++)
        if (profile_value(profile, row, gauge->maximum) >= gauge->least / 10)
            suspects[e->functions.of_symbol[profile->symbols.at[row]]] = true;
}

static void find_stragglers(struct pool *pool, const struct diff *d,
                            struct straggler worst[MOST_STRAGGLERS])
{
    const struct evidence *e = d->evidence;
    struct gauge *gauges = POOL_ARRAY(pool, struct gauge, e->plan.count);
    bool *suspects = POOL_ARRAY(pool, bool, e->functions.list.count);
    struct symbol_cells symbols = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        gauges[run] = gauge_for(&e->plan.runs[run]);
        mark_suspects(e, e->plan.runs[run].repeats.at[0], &gauges[run], suspects);
    }
    VEC_EACH (row, d->functions->rows) {
        const struct function *function = (*row)->about;
        /* Nobody can rebalance the kernel, or code with no name. */
        if (!suspects[function - e->functions.list.at] || function->is_unresolved ||
            !strcmp(function->category, CATEGORY_KERNEL))
            continue;
        for (struct cell cell = {0}; cell_next(e, *row, &cell);) {
            size_t run = cell_run(e, cell);
            if (!is_known(gauges[run].least))
                continue;
            cell_symbols(pool, e, cell, &symbols);
            search_symbols(*row, &symbols, run, &gauges[run], worst);
        }
    }
}

static void note_stragglers(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = notes->pool;
    struct straggler worst[MOST_STRAGGLERS] = {0};
    find_stragglers(pool, d, worst);
    struct text text = {.pool = pool};
    for (const struct straggler *at = worst; at < worst + MOST_STRAGGLERS && at->name; at++) {
        text_printf(&text, "%s%s%s%s ", at == worst ? "Imbalance: " : "; ",
                    brief_label(pool, d->functions, at->name), e->plan.count > 1 ? " in " : "",
                    e->plan.count > 1 ? e->plan.runs[at->run].name : "");
        if (at->is_part)
            text_printf(&text, "costs its largest part %.1f times the mean",
                        at->largest / at->mean);
        else if (at->is_serial)
            text_printf(&text, "runs on one thread alone, for %.2f s", at->largest);
        else if (at == worst || worst->is_serial)
            text_printf(&text, "takes %.2f s on its slowest thread, against a mean of %.2f s",
                        at->largest, at->mean);
        else
            text_printf(&text, "%.2f s against %.2f s", at->largest, at->mean);
    }
    if (text.bytes.count)
        NOTE(notes, "%s.", text_string(&text));
}

static void note_parts(struct notes *notes, const struct evidence *e)
{
    struct pool *pool = notes->pool;
    for (size_t run = 0; run < e->plan.count && e->basis.kind != BASIS_SHARE; run++) {
        const struct run *whole = &e->plan.runs[run];
        if (run_figure(whole, FIGURE_PARTS) > 1 && is_known(e->totals[run].imbalance_pct))
            NOTE(notes,
                 "%s is the sum of %.0f parts, from %s to %s each: an imbalance of %.1f%%, the "
                 "largest over the mean.",
                 whole->name, run_figure(whole, FIGURE_PARTS),
                 own_total_text(pool, e, whole, FIGURE_SMALLEST_PART),
                 own_total_text(pool, e, whole, FIGURE_LARGEST_PART), e->totals[run].imbalance_pct);
    }
}

void note_imbalance(struct notes *notes, const struct diff *d)
{
    note_parts(notes, d->evidence);
    note_stragglers(notes, d);
}
