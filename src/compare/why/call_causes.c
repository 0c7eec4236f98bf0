#include "compare/why/call_causes.h"

#include "compare/why/code_causes.h"

/* A loop with less than this part of a function's cost is unlikely to be its main caller. */
static const double least_of_callee = 0.02;

/* A compiler names its copies of a function by adding to the symbol: "f.isra.0". */
static bool is_same_symbol(const char *a, const char *b)
{
    size_t length = strcspn(a, ".");
    return length == strcspn(b, ".") && !strncmp(a, b, length);
}

/* A library may run "__sinf_fma" for a call of "sinf", which is then the name of its row. */
static bool row_is_called(const struct evidence *e, const struct row *row, const char *name)
{
    for (size_t i = 0; i < row->count; i++)
        if (is_same_symbol(reference_symbol(e, &row->references[i])->name, name))
            return true;
    return !strcmp(row->about->name, name);
}

static bool calls_row(const struct evidence *e, const struct loop *loop, const struct row *row)
{
    VEC_EACH (name, loop->callees)
        if (row_is_called(e, row, *name))
            return true;
    return false;
}

/* The vector ABI spells the form of sinf for 8 lanes as "_ZGVdN8v_sinf". Returns NaN for others. */
static double lanes_of_variant(const char *variant, const char *scalar)
{
    const size_t processor_and_mask = 2;
    struct span rest = span_of(variant);
    if (!span_strip_prefix(&rest, "_ZGV"))
        return ABSENT;
    struct span lanes = span_from(span_take(&rest, '_'), processor_and_mask), parameters = lanes;
    lanes.length = span_strip_leading(&parameters, is_digit);
    return span_is(rest, scalar) ? number_parse(lanes) : ABSENT;
}

struct vector_call {
    const char *name; /* or NULL */
    double lanes;
};

static struct vector_call find_vector_call(const struct evidence *e, const struct row *callee,
                                           const struct loop *slower, const struct loop *faster)
{
    VEC_EACH (variant, faster->callees)
        VEC_EACH (scalar, slower->callees)
            if (is_known(lanes_of_variant(*variant, *scalar)) && row_is_called(e, callee, *scalar))
                return (struct vector_call){*variant, lanes_of_variant(*variant, *scalar)};
    return (struct vector_call){NULL, ABSENT};
}

static bool is_vector_form(const struct row *row, struct vector_call call)
{
    return call.name && span_starts(span_of(row->about->name), call.name);
}

static bool was_inlined_in(const struct evidence *e, struct cell callee, const struct loop *loop)
{
    for (size_t i = 0; i < callee.count; i++) {
        const struct place *place = reference_symbol(e, &callee.references[i])->place;
        for (const struct loop *at = place ? place->loop : NULL; at; at = at->parent)
            if (at == loop)
                return true;
    }
    return false;
}

static void add_cost(const struct evidence *e, struct reason *reason, const struct row *row)
{
    struct change more = row_change(e, row, reason->run, e->basis.cost), *sum = &reason->of_spot;
    sum->baseline = or_zero(sum->baseline) + or_zero(more.baseline);
    sum->value = or_zero(sum->value) + or_zero(more.value);
    sum->delta = difference(sum->value, sum->baseline);
    sum->significant = false;
}

/* Time that only moves between a loop and its callee is no change, so the two count as one. */
static bool try_callee(struct pool *pool, const struct diff *d, struct reason *reason)
{
    const struct evidence *e = d->evidence;
    const struct row *callee = reason->callee;
    bool is_gain = reason->of_function.delta < 0;
    size_t baseline = baseline_of(e, reason->run);
    const struct loop *slower = is_gain ? reason->before.loop : reason->after.loop,
                      *faster = is_gain ? reason->after.loop : reason->before.loop;
    double own_cost = is_gain ? reason->of_spot.baseline : reason->of_spot.value,
           callee_cost = cell_cost(e, cell_at(e, callee, is_gain ? baseline : reason->run));
    if (!(callee_cost > 0 && own_cost >= least_of_callee * callee_cost) ||
        callee->about == reason->spot->within || !calls_row(e, slower, callee) ||
        calls_row(e, faster, callee))
        return false;
    struct vector_call vector = find_vector_call(e, callee, slower, faster);
    add_cost(e, reason, callee);
    VEC_EACH (row, d->functions->rows)
        if (*row != callee && is_vector_form(*row, vector))
            add_cost(e, reason, *row);
    if (reason->of_spot.delta / reason->of_function.delta < 0.5 || !reason_is_clear(e, reason))
        return false;
    const char *how = "removed";
    if (vector.name)
        how = "vectorized";
    else if (was_inlined_in(e, cell_at(e, callee, is_gain ? reason->run : baseline), faster))
        how = "inlined";
    ADD_REASON_CAUSE(pool, reason, "call", text_value("callee", callee->label),
                     text_value("how", how), text_value("vector_callee", vector.name),
                     number_value("lanes", vector.lanes));
    if (!vector.name)
        find_code_causes(pool, e, reason);
    return true;
}

static bool has_known_calls(const struct loop *loop)
{
    return loop && loop->is_decoded && is_known(loop->features[LOOP_INSTRUCTIONS]);
}

bool find_changed_call(struct pool *pool, const struct diff *d, struct reason *reason)
{
    const struct evidence *e = d->evidence;
    size_t run = reason->run;
    VEC_EACH (spot, d->loops->rows) {
        if ((*spot)->weight < least_of_callee * fabs(reason->of_function.delta))
            break;
        struct reason in_loop = *reason;
        in_loop.place = IN_LOOP;
        in_loop.spot = *spot;
        in_loop.of_spot = row_change(e, *spot, run, e->basis.cost);
        in_loop.before = spot_view(e, d->loops, cell_at(e, *spot, baseline_of(e, run)));
        in_loop.after = spot_view(e, d->loops, cell_at(e, *spot, run));
        if (!has_known_calls(in_loop.before.loop) || !has_known_calls(in_loop.after.loop))
            continue;
        VEC_EACH (callee, d->functions->hot) {
            struct reason with_callee = in_loop;
            with_callee.callee = *callee;
            if ((*callee == reason->function || (*spot)->within == reason->function->about) &&
                try_callee(pool, d, &with_callee)) {
                *reason = with_callee;
                return true;
            }
        }
    }
    return false;
}

bool find_call_in_place_of_loop(struct pool *pool, const struct diff *d, struct reason *reason)
{
    const struct evidence *e = d->evidence;
    const struct loop *loop = reason->before.loop ? reason->before.loop : reason->after.loop;
    bool only_moves_data = has_known_calls(loop) && !loop->callees.count &&
                           loop->features[LOOP_OPERATIONS] == 0 &&
                           is_known(loop->features[LOOP_ELEMENTS]);
    VEC_EACH (row, d->functions->hot) {
        struct change change = row_change(e, *row, reason->run, e->basis.cost);
        if (!only_moves_data || !span_in(span_of((*row)->about->name), "memset memcpy memmove") ||
            !(change.delta * reason->of_spot.delta < 0) ||
            fabs(change.delta) <=
                row_noise(e, or_zero(change.value), or_zero(change.baseline), reason->run))
            continue;
        ADD_REASON_CAUSE(pool, reason, "call", text_value("callee", (*row)->label),
                         text_value("how", "replaces_loop"),
                         number_value("callee_delta", change.delta));
        return true;
    }
    return false;
}
