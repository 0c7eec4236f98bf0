/* Recognises time that inlining moved from one function to another. */
#include "compare/table.h"

#include "match/functions/categories.h"

/* A function under this share of a run is too small to be reported as moved. */
static const double least_share_pct = 3;
/* Inlining seldom makes code slower, so time that moved grows by at most this factor. */
static const double most_growth = 1.5;

static bool is_candidate(const struct row *row)
{
    return !row->is_runtime && row->about->category &&
           !strcmp(row->about->category, CATEGORY_APPLICATION) && row->about->name[0] != '[';
}

/* Where debug information names inlined calls, an inlined function keeps its own time. */
static bool has_inlined_calls(const struct evidence *e, struct cell cell)
{
    for (size_t i = 0; i < cell.count; i++) {
        const struct place *place = reference_symbol(e, &cell.references[i])->place;
        if (place && place->call_count)
            return true;
    }
    return false;
}

bool could_have_moved(const struct evidence *e, struct move move, size_t run)
{
    return move.from != move.to && is_candidate(move.from) && is_candidate(move.to) &&
           move.from->about->module == move.to->about->module &&
           !(has_inlined_calls(e, cell_at(e, move.to, run)) ||
             has_inlined_calls(e, cell_at(e, move.from, baseline_of(e, run))));
}

/*
 * Pairs a function that appeared or vanished with one that changed by about as much the other way,
 * such as the caller that it was inlined into.
 */
static struct move with_partner(const struct evidence *e, const struct table *table, size_t run,
                                struct mover side)
{
    struct move best = {0};
    double best_gap = fabs(side.delta) / 2;
    VEC_EACH (row, table->hot) {
        double gap = fabs(row_change(e, *row, run, e->basis.cost).delta + side.delta);
        struct move move =
            side.delta < 0 ? (struct move){side.row, *row} : (struct move){*row, side.row};
        if (gap < best_gap && could_have_moved(e, move, run)) {
            best = move;
            best_gap = gap;
        }
    }
    return best;
}

bool appears_or_vanishes(const struct evidence *e, struct change change, size_t run)
{
    double before = percent(or_zero(change.baseline), e->totals[baseline_of(e, run)].value);
    double after = percent(or_zero(change.value), e->totals[run].value);
    if (change.delta < 0)
        return before > least_share_pct && after < before * NEXT_TO_NOTHING;
    return change.delta > 0 && after > least_share_pct && before < after * NEXT_TO_NOTHING;
}

struct move find_move(const struct evidence *e, const struct table *table, size_t run)
{
    struct mover gone = {0}, appeared = {0};
    if (table->grouping != GROUP_FUNCTION || !is_compared(e, run))
        return (struct move){0};
    VEC_EACH (row, table->hot) {
        struct change change = row_change(e, *row, run, e->basis.cost);
        struct mover *side = change.delta < 0 ? &gone : &appeared;
        if (appears_or_vanishes(e, change, run) && is_candidate(*row) &&
            fabs(change.delta) > fabs(side->delta))
            *side = (struct mover){*row, change.delta};
    }
    struct move move = {gone.row, appeared.row};
    if (move.from && move.to && appeared.delta <= most_growth * -gone.delta &&
        could_have_moved(e, move, run))
        return move;
    move = gone.row ? with_partner(e, table, run, gone) : (struct move){0};
    return move.from || !appeared.row ? move : with_partner(e, table, run, appeared);
}

string_list inlining_callers(struct pool *pool, const struct evidence *e, struct cell cell)
{
    struct symbol_cells places = {0};
    struct map seen = {0};
    string_list names = {0};
    cell_places(pool, e, cell, &places);
    VEC_EACH (place, places.list) {
        /* A place that few repeats sampled has a median cost of 0, and is too small to name. */
        if (place->cost <= 0)
            continue;
        uint32_t index = (uint32_t)(place->symbol - e->symbols->list.at);
        uint32_t caller = e->functions.of_symbol[symbols_whole(e->symbols, index)];
        if (caller != NO_INDEX && caller != e->functions.of_symbol[index] &&
            !e->functions.list.at[caller].is_unnamed_region &&
            map_add(pool, &seen, key_number(caller)))
            VEC_PUSH(pool, names, e->functions.list.at[caller].name);
    }
    return names;
}
