/* Traces the largest changes of each run to a call, a loop or a line. */
#include "compare/why/causes.h"

enum {
    MOST_REASONS = 2,
    /* A loop with more lines is too vague an answer, unless its code shows a cause. */
    LONGEST_PLAIN_LOOP = 30
};

/*
 * A function's change is traced only if it is at least 2% of the baseline's total and 10% of the
 * change in total.
 */
static const double least_of_total = 0.02, least_of_change = 0.1;
/*
 * A loop or line explains its function's change if its own change is from half to twice as large. A
 * larger one means that cost only moved within the function.
 */
static const double least_held = 0.5, most_held = 2;
/* A function counts as inlined, as called or as vectorised if this fraction of its cost is so. */
static const double most_of_function = 0.8;
/* Saving a call seldom gains more than this factor, unless the loop can then be vectorised. */
static const double most_from_inlining = 5;

const char *reason_source(struct pool *pool, const struct reason *reason)
{
    struct source_range now = reason->after.source;
    return source_range_spelling(pool, now.first ? now : reason->before.source);
}

/*
 * The limits lie just above the noise of real repeats, in which a loop's time varied by up to 14%,
 * or by 25% if the loop had under 5% of the run.
 */
bool reason_is_clear(struct search s, const struct reason *reason)
{
    const double large_share_pct = 5, noise_pct = 20, small_loop_noise_pct = 30;
    struct change change = reason->of_hotspot;
    double least_pct = reason->hotspot->share >= large_share_pct ? noise_pct : small_loop_noise_pct;
    return change.significant ||
           (fabs(change.delta) > row_noise(s.e, change.value, change.baseline, s.run) &&
            100 * fabs(change.delta) >= least_pct * fmin(change.value, change.baseline));
}

/* Returns a row's cell in the build that a change of `delta` shows to be the faster. */
static struct cell in_faster(struct search s, const struct row *row, double delta)
{
    return cell_at(s.e, row, delta < 0 ? s.run : s.baseline);
}

static struct cell in_slower(struct search s, const struct row *row, double delta)
{
    return in_faster(s, row, -delta);
}

/*
 * Time that only moves between a caller and its callee is no change, so this adds a function and
 * its partner, and tells whether their sum has clearly changed.
 */
static bool is_clear_with(struct search s, struct reason *reason, const struct row *partner)
{
    const double least_left = 0.25;
    struct change own = reason->of_function, *sum = &reason->of_hotspot;
    struct change other =
        partner == reason->function ? (struct change){0} : cost_change(s, partner);
    *sum = (struct change){.value = or_zero(own.value) + or_zero(other.value),
                           .baseline = or_zero(own.baseline) + or_zero(other.baseline)};
    sum->delta = difference(sum->value, sum->baseline);
    reason->place = WITH_PARTNER;
    reason->hotspot = reason->function;
    reason->partner = partner;
    return other.presence != PRESENT_UNKNOWN && sum->delta / own.delta >= least_left &&
           reason_is_clear(s, reason);
}

/*
 * The vector ABI spells the form of sinf for 8 lanes as "_ZGVdN8v_sinf", and a library may add a
 * suffix such as "_avx2". Returns the lanes, or NaN if the symbol is no such form of the function.
 */
static double lanes_of_variant(const char *symbol, const char *function)
{
    const size_t processor_and_mask = 2;
    struct span rest = span_of(symbol);
    if (!span_strip_prefix(&rest, "_ZGV"))
        return ABSENT;
    struct span lanes = span_from(span_take(&rest, '_'), processor_and_mask), parameters = lanes;
    lanes.length = span_strip_leading(&parameters, is_digit);
    bool is_variant =
        span_strip_prefix(&rest, function) && (!rest.length || span_first(rest) == '_');
    return is_variant ? number_parse(lanes) : ABSENT;
}

/* Returns the lines of the hottest loop that calls a vector form of the reason's function. */
static struct source_range find_vector_caller(struct search s, const struct reason *reason)
{
    const struct table *loops = s.d->loops;
    for (size_t i = 0; loops && i < loops->rows.count; i++) {
        struct hotspot_view view =
            hotspot_view(s.e, loops, in_faster(s, loops->rows.at[i], reason->of_function.delta));
        for (size_t j = 0; view.loop && j < view.loop->callees.count; j++)
            if (is_known(lanes_of_variant(view.loop->callees.at[j], reason->function->about->name)))
                return view.source;
    }
    return NO_RANGE;
}

/*
 * Returns the hottest of a cell's symbols that are vector forms of the function, such as
 * "_ZGVdN8v_sinf" for sinf. Returns NULL unless such forms have most of the cell's cost.
 */
static const char *main_variant(const struct evidence *e, struct cell cell, const char *function)
{
    const char *variant = NULL;
    double all = 0, in_variants = 0, most = 0;
    for (const struct reference *at = cell.references; at < cell.references + cell.count; at++) {
        const char *symbol = reference_symbol(e, at)->name;
        double share = reference_share(cell, at);
        all += share;
        if (!is_known(lanes_of_variant(symbol, function)))
            continue;
        in_variants += share;
        variant = share > most ? symbol : variant;
        most = fmax(most, share);
    }
    return in_variants >= most_of_function * all ? variant : NULL;
}

/*
 * Tells whether a function's change comes from only the faster build calling a vector form of the
 * function. If so, fills in the reason and adds that cause.
 */
static bool find_vector_call(struct search s, struct reason *reason)
{
    const char *name = reason->function->about->name;
    double delta = reason->of_function.delta;
    VEC_EACH (row, s.d->functions->hot) {
        const char *variant = main_variant(s.e, in_faster(s, *row, delta), name);
        if (!variant || main_variant(s.e, in_slower(s, *row, delta), name) ||
            !is_clear_with(s, reason, *row))
            continue;
        reason->before.source = reason->after.source = find_vector_caller(s, reason);
        ADD_REASON_CAUSE(s, reason, "call", text_value("how", "vectorized"),
                         text_value("callee", variant),
                         number_value("lanes", lanes_of_variant(variant, name)));
        return true;
    }
    return false;
}

/* Says how a function's samples in one run divide, in percent of the run's total. */
struct call_split {
    double all;
    double called;  /* Called samples are in the function's own symbol, outside any loop. */
    double inlined; /* Inlined samples are in the symbols of other functions. */
    const struct place *hottest_inlined;
};

static struct call_split split_by_call(struct search s, const struct row *row, struct cell cell)
{
    struct call_split split = {0};
    double most = -1;
    for (const struct reference *at = cell.references; at < cell.references + cell.count; at++) {
        const struct place *place = reference_symbol(s.e, at)->place;
        double share = reference_share(cell, at);
        split.all += share;
        if (place && place->call_count && function_of(s.e, place->whole) != row->about) {
            split.inlined += share;
            split.hottest_inlined = share > most ? place : split.hottest_inlined;
            most = fmax(most, share);
        } else if (place && place_has_line(place) && !place->loop) {
            split.called += share;
        }
    }
    return split;
}

/*
 * Returns the row of the function that the reason's function was inlined into at `place`, and sets
 * the reason's source position to the line of that call.
 */
static const struct row *find_caller(struct search s, const struct place *place,
                                     struct reason *reason)
{
    size_t depth = 0;
    while (depth < place->call_count &&
           function_of(s.e, place->calls[depth].symbol) != reason->function->about)
        depth++;
    reason->before.source = reason->after.source = source_start(place_frame(place, depth).source);
    for (depth++; depth--;)
        VEC_EACH (row, s.d->functions->rows)
            if ((*row)->about == function_of(s.e, place_frame(place, depth).symbol))
                return *row;
    return NULL;
}

/*
 * Tells whether a function's change comes from the faster build inlining it, where the slower build
 * calls it. If so, fills in the reason and adds that cause.
 */
static bool find_inlined_call(struct search s, struct reason *reason)
{
    const struct row *row = reason->function;
    struct call_split faster = split_by_call(s, row, in_faster(s, row, reason->of_function.delta));
    struct call_split slower = split_by_call(s, row, in_slower(s, row, reason->of_function.delta));
    if (!faster.hottest_inlined || faster.inlined < most_of_function * faster.all ||
        slower.called < most_of_function * slower.all)
        return false;
    const struct row *caller = find_caller(s, faster.hottest_inlined, reason);
    if (!caller || !is_clear_with(s, reason, caller))
        return false;
    const struct loop *loop = faster.hottest_inlined->loop;
    double vector_bits = loop ? loop->features[LOOP_VECTOR_BITS] : ABSENT;
    ADD_REASON_CAUSE(s, reason, "call", text_value("how", "inlined"),
                     text_value("caller", caller->label), number_value("vector_bits", vector_bits));
    reason->is_partial = or_zero(vector_bits) == 0 && reason_factor(reason) > most_from_inlining;
    return true;
}

/* Adds the cause of a loop that only one build has, if the other calls memset or the like. */
static bool find_call_in_place_of_loop(struct search s, struct reason *reason)
{
    const struct loop *loop = reason->before.loop ? reason->before.loop : reason->after.loop;
    bool only_moves_data = loop && !loop->callees.count && loop->features[LOOP_OPERATIONS] == 0 &&
                           is_known(loop->features[LOOP_ELEMENTS]);
    if (!only_moves_data || reason->of_hotspot.presence == PRESENT_IN_BOTH)
        return false;
    VEC_EACH (row, s.d->functions->hot) {
        struct change change = cost_change(s, *row);
        if (span_in(span_of((*row)->about->name), "memset memcpy memmove") &&
            change.delta * reason->of_hotspot.delta < 0 && exceeds_noise(s.e, change, s.run)) {
            reason->partner = *row;
            ADD_REASON_CAUSE(s, reason, "call", text_value("callee", (*row)->label),
                             text_value("how", "replaces_loop"),
                             number_value("callee_delta", change.delta));
            return true;
        }
    }
    return false;
}

/* A hotspot that a run lacks is gone only if the run has other hotspots in the same function. */
static bool lists_hotspots(struct search s, const row_list *rows, const struct reason *reason,
                           size_t run)
{
    VEC_EACH (row, *rows)
        if ((*row)->is_hotspot && cell_at(s.e, *row, run).count)
            return true;
    return reason->place == IN_LINE && !cell_at(s.e, reason->function, run).count;
}

/*
 * Tells whether loops on overlapping lines changed the opposite way to the reason's loop. Compilers
 * split a loop nest differently, so time may only have moved between its levels.
 */
static bool moved_within_nest(struct search s, const row_list *rows, const struct reason *reason)
{
    const double most_offset = 0.25;
    double delta = reason->of_hotspot.delta, offset = 0;
    struct source_range own = delta < 0 ? reason->after.source : reason->before.source;
    VEC_EACH (row, *rows) {
        double part = cost_change(s, *row).delta / delta;
        struct hotspot_view other = hotspot_view(s.e, s.d->loops, in_faster(s, *row, delta));
        if (part < 0 && own.first && source_ranges_overlap(other.source, own))
            offset -= part;
    }
    return offset > most_offset;
}

/*
 * Fills in the reason with the loop or line, or else the code outside all loops, that holds most of
 * its function's change. Returns false if no such place is sure.
 */
static bool find_hotspot(struct search s, const struct table *table, struct reason *reason)
{
    row_list rows = hotspot_rows_of(s.pool, table, reason->function->about);
    double held = 0;
    VEC_EACH (row, rows) {
        struct change change = cost_change(s, *row);
        if (change.delta / reason->of_function.delta > held) {
            held = change.delta / reason->of_function.delta;
            reason->hotspot = *row;
            reason->of_hotspot = change;
        }
    }
    if (!reason->hotspot || held < least_held || held > most_held ||
        !hotspot_match_is_sure(s.e, table, reason->hotspot, s.run))
        return false;
    reason->before = hotspot_view(s.e, table, cell_at(s.e, reason->hotspot, s.baseline));
    reason->after = hotspot_view(s.e, table, cell_at(s.e, reason->hotspot, s.run));
    reason->place = table == s.d->lines ? IN_LINE : IN_LOOP;
    if (find_call_in_place_of_loop(s, reason))
        return true;
    if (!lists_hotspots(s, &rows, reason, s.run) || !lists_hotspots(s, &rows, reason, s.baseline))
        return false;
    if (!reason->hotspot->is_hotspot) {
        reason->place = OUTSIDE_LOOPS;
        /*
         * The time outside the loops is the function's minus its loops'. That subtraction means
         * nothing if each cost is the time of the slowest thread.
         */
        return table == s.d->loops && s.e->basis.costs_add_up;
    }
    if (reason->place == IN_LOOP && moved_within_nest(s, &rows, reason))
        return false;
    if (reason->before.loop && reason->after.loop)
        find_code_causes(s, reason);
    return true;
}

/*
 * Calls are tried first, since a loop that only calls a function may draw no samples of its own.
 * A short loop is preferred to a line, because samples land just after the slow instruction.
 */
static bool trace(struct search s, struct reason *reason)
{
    struct reason by_line = *reason;
    if (find_vector_call(s, reason) || find_inlined_call(s, reason))
        return true;
    *reason = by_line;
    bool has_loop = s.d->loops && find_hotspot(s, s.d->loops, reason);
    bool is_short = reason->before.loop && reason->after.loop &&
                    reason->after.source.last - reason->after.source.first < LONGEST_PLAIN_LOOP;
    if (has_loop && (reason->causes.count || is_short))
        return true;
    diff_add_lines(s.pool, s.d);
    if (!s.d->lines || !find_hotspot(s, s.d->lines, &by_line))
        return has_loop;
    *reason = by_line;
    return true;
}

static void add_flags_score(struct search s, struct reason *reason)
{
    const double least_points = 25;
    double before = run_figure(s.base, FIGURE_FLAGS_SCORE);
    double after = run_figure(s.own, FIGURE_FLAGS_SCORE), delta = total_delta(s.e, s.run);
    if (reason->of_function.delta * delta > 0 &&
        (s.e->plan.count == 2 || s.run == s.d->ranking.order.at[0]) &&
        (delta < 0 ? after - before : before - after) >= least_points)
        ADD_REASON_CAUSE(s, reason, "compilation_score", number_value("before", before),
                         number_value("after", after));
}

static int largest_first(const void *a, const void *b)
{
    return ORDER(fabs(((const struct mover *)b)->delta), fabs(((const struct mover *)a)->delta));
}

void find_reasons(struct search s)
{
    if (!s.d->loops && !s.d->has_lines)
        return;
    const struct movers *both = &s.d->functions->movers[s.run];
    struct mover movers[] = {both->gains[0], both->gains[1], both->losses[0], both->losses[1]};
    qsort(movers, COUNT_OF(movers), sizeof *movers, largest_first);
    double least = fmax(least_of_total * s.e->totals[s.baseline].value,
                        least_of_change * fabs(total_delta(s.e, s.run)));
    reason_list *reasons = &s.d->reasons[s.run];
    for (size_t i = 0; i < COUNT_OF(movers) && reasons->count < MOST_REASONS; i++) {
        const struct row *row = movers[i].row;
        if (!row || fabs(movers[i].delta) < least || !stands_out(s, row) ||
            (reasons->count && reasons->at[0].partner == row))
            continue;
        struct reason reason = {.function = row, .of_function = cost_change(s, row)};
        if (!trace(s, &reason))
            continue;
        if (!reasons->count)
            add_flags_score(s, &reason);
        VEC_PUSH(s.pool, *reasons, reason);
        VEC_EACH (cause, reason.causes)
            if (verdict_is_change(s.change->verdict))
                VEC_PUSH(s.pool, s.d->causes, *cause);
    }
}

/* Some profilers estimate what a loop would gain if all of it were vectorised. */
void find_vector_headroom(struct search s)
{
    const double least_share = 0.05, least_speedup = 1.2;
    if (!s.d->loops || !plan_has_one_baseline(&s.e->plan))
        return;
    size_t winner = s.d->ranking.order.at[0];
    struct cell hottest = {0};
    double cost = least_share * s.e->totals[winner].value;
    VEC_EACH (row, s.d->loops->hot) {
        struct cell cell = cell_at(s.e, *row, winner);
        if ((*row)->is_hotspot && cell_value(cell, s.e->basis.cost) > cost) {
            cost = cell_value(cell, s.e->basis.cost);
            hottest = cell;
        }
    }
    struct hotspot_view view = hotspot_view(s.e, s.d->loops, hottest);
    double speedup = view.loop ? view.loop->features[LOOP_SPEEDUP_IF_VECTORIZED] : 0;
    if (speedup >= least_speedup)
        s.d->headroom = (struct vector_headroom){view.source, cost, speedup};
}
