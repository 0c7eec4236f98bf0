
#include "compare/why/causes.h"

/* A function counts as called, or as inlined, where this part of its cost is so. */
static const double most_of_function = 0.8;
/* Saving a call seldom gains more than this factor, unless the loop can then be vectorised. */
static const double most_from_inlining = 5;

static size_t faster_run(const struct evidence *e, const struct reason *reason)
{
    return reason->of_function.delta < 0 ? reason->run : baseline_of(e, reason->run);
}

static size_t slower_run(const struct evidence *e, const struct reason *reason)
{
    return reason->of_function.delta < 0 ? baseline_of(e, reason->run) : reason->run;
}

/* Time that only moves between two functions is no change, so the two are judged together. */
static bool is_clear_with(const struct evidence *e, struct reason *reason,
                          const struct row *partner)
{
    const double least_left = 0.25;
    struct change own = reason->of_function,
                  other = row_change(e, partner, reason->run, e->basis.cost);
    if (partner == reason->function)
        other = (struct change){0};
    struct change *sum = &reason->of_hotspot;
    *sum = (struct change){.value = or_zero(own.value) + or_zero(other.value),
                           .baseline = or_zero(own.baseline) + or_zero(other.baseline)};
    sum->delta = difference(sum->value, sum->baseline);
    reason->place = WITH_PARTNER;
    reason->hotspot = reason->function;
    reason->partner = partner;
    return other.presence != PRESENT_UNKNOWN && sum->delta / own.delta >= least_left &&
           reason_is_clear(e, reason);
}

static void set_source(struct reason *reason, struct source_range source)
{
    reason->before = reason->after = (struct hotspot_view){.source = source};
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
static struct source_range find_vector_caller(const struct diff *d, const struct reason *reason)
{
    const struct evidence *e = d->evidence;
    for (size_t i = 0; d->loops && i < d->loops->rows.count; i++) {
        struct hotspot_view view =
            hotspot_view(e, d->loops, cell_at(e, d->loops->rows.at[i], faster_run(e, reason)));
        for (size_t j = 0; view.loop && j < view.loop->callees.count; j++)
            if (is_known(lanes_of_variant(view.loop->callees.at[j], reason->function->about->name)))
                return view.source;
    }
    return NO_RANGE;
}

/*
 * Returns the hottest vector variant of the function, such as _ZGVdN8v_sinf for sinf. It returns
 * NULL unless such variants together have most of the cell's cost.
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

bool find_vector_call(struct pool *pool, const struct diff *d, struct reason *reason)
{
    const struct evidence *e = d->evidence;
    const char *name = reason->function->about->name;
    VEC_EACH (row, d->functions->hot) {
        const char *variant = main_variant(e, cell_at(e, *row, faster_run(e, reason)), name);
        if (!variant || main_variant(e, cell_at(e, *row, slower_run(e, reason)), name) ||
            !is_clear_with(e, reason, *row))
            continue;
        set_source(reason, find_vector_caller(d, reason));
        ADD_REASON_CAUSE(pool, reason, "call", text_value("how", "vectorized"),
                         text_value("callee", variant),
                         number_value("lanes", lanes_of_variant(variant, name)));
        return true;
    }
    return false;
}

/* How a function's samples in one run divide, in percent of the run. */
struct call_split {
    double all;
    double called;  /* This much is in its own symbol, outside any loop. */
    double inlined; /* This much is in the symbols of other functions. */
    const struct place *hottest_inlined;
};

static struct call_split split_by_call(const struct evidence *e, const struct row *row, size_t run)
{
    struct cell cell = cell_at(e, row, run);
    struct call_split split = {0};
    double most = -1;
    for (const struct reference *at = cell.references; at < cell.references + cell.count; at++) {
        const struct place *place = reference_symbol(e, at)->place;
        double share = reference_share(cell, at);
        split.all += share;
        if (place && place->call_count && function_of(e, place->whole) != row->about) {
            split.inlined += share;
            split.hottest_inlined = share > most ? place : split.hottest_inlined;
            most = fmax(most, share);
        } else if (place && place_has_line(place) && !place->loop) {
            split.called += share;
        }
    }
    return split;
}

/* Returns the row that has the code around an inlined call, and sets the line of that call. */
static const struct row *find_caller(const struct diff *d, const struct place *place,
                                     struct reason *reason)
{
    const struct evidence *e = d->evidence;
    size_t depth = 0;
    while (depth < place->call_count &&
           function_of(e, place->calls[depth].symbol) != reason->function->about)
        depth++;
    set_source(reason, source_start(place_frame(place, depth).source));
    for (depth++; depth--;) {
        uint32_t caller = place_frame(place, depth).symbol;
        VEC_EACH (row, d->functions->rows)
            if ((*row)->about == function_of(e, caller))
                return *row;
    }
    return NULL;
}

bool find_inlined_call(struct pool *pool, const struct diff *d, struct reason *reason)
{
    const struct evidence *e = d->evidence;
    struct call_split faster = split_by_call(e, reason->function, faster_run(e, reason)),
                      slower = split_by_call(e, reason->function, slower_run(e, reason));
    if (!faster.hottest_inlined || faster.inlined < most_of_function * faster.all ||
        slower.called < most_of_function * slower.all)
        return false;
    const struct loop *loop = faster.hottest_inlined->loop;
    const struct row *caller = find_caller(d, faster.hottest_inlined, reason);
    if (!caller || !is_clear_with(e, reason, caller))
        return false;
    double vector_bits = loop ? loop->features[LOOP_VECTOR_BITS] : ABSENT;
    ADD_REASON_CAUSE(pool, reason, "call", text_value("how", "inlined"),
                     text_value("caller", caller->label), number_value("vector_bits", vector_bits));
    reason->is_partial = or_zero(vector_bits) == 0 && reason_factor(reason) > most_from_inlining;
    return true;
}

bool find_call_in_place_of_loop(struct pool *pool, const struct diff *d, struct reason *reason)
{
    const struct evidence *e = d->evidence;
    const struct loop *loop = reason->before.loop ? reason->before.loop : reason->after.loop;
    bool only_moves_data = loop && !loop->callees.count && loop->features[LOOP_OPERATIONS] == 0 &&
                           is_known(loop->features[LOOP_ELEMENTS]);
    VEC_EACH (row, d->functions->hot) {
        struct change change = row_change(e, *row, reason->run, e->basis.cost);
        bool moves_other_way = change.delta * reason->of_hotspot.delta < 0;
        if (!only_moves_data || !span_in(span_of((*row)->about->name), "memset memcpy memmove") ||
            !moves_other_way || !exceeds_noise(e, change, reason->run))
            continue;
        reason->partner = *row;
        ADD_REASON_CAUSE(pool, reason, "call", text_value("callee", (*row)->label),
                         text_value("how", "replaces_loop"),
                         number_value("callee_delta", change.delta));
        return true;
    }
    return false;
}
