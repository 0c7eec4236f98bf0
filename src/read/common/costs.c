#include "read/common/costs.h"

/* A tally counts CPU time in nanoseconds. */
static double weight_of(const struct costs *costs, double cost)
{
    return costs->kind == COSTS_CPU_SECONDS ? nearbyint(1e9 * cost) : cost;
}

struct costs *costs_new(struct reading *reading, const struct input *input, enum cost_kind kind,
                        const char *unit)
{
    struct costs *costs = POOL_NEW(input->pool, struct costs);
    struct span event = span_of(kind == COSTS_CPU_SECONDS ? "cpu-clock" : NULL);
    *costs = (struct costs){.tally = tally_new(reading, input, event), .kind = kind, .unit = unit};
    costs->smallest = costs->total = costs->rounding = costs->period = ABSENT;
    costs->tally->kind = kind == COSTS_SECONDS ? WEIGHS_SECONDS : WEIGHS_EVENTS;
    return costs;
}

uint32_t costs_symbol(struct costs *costs, struct span name, struct span module, struct span source)
{
    return reading_symbol(costs->tally->reading, costs->tally->input, name, span_base_name(module),
                          source);
}

uint32_t costs_line(struct costs *costs, uint32_t symbol, struct span file, double line)
{
    if (!file.length || !is_known(line) || line < 1 || line > UINT32_MAX)
        return symbol;
    struct place place = {
        .whole = symbol,
        .source = symbols_source_line(costs->tally->reading->symbols, file, (uint32_t)line)};
    return reading_place(costs->tally->reading, costs->tally->input, &place);
}

static void count_row(struct costs *costs, double cost)
{
    if (!is_known(cost))
        input_fail(costs->tally->input, "the row has no cost");
    costs->rows++;
    costs->listed += cost;
    costs->smallest = fmin(costs->smallest, cost);
}

void costs_add(struct costs *costs, uint32_t symbol, double cost)
{
    count_row(costs, cost);
    costs->tally->weight += weight_of(costs, cost);
    struct tally_row *row = tally_add_row(costs->tally, symbol, weight_of(costs, cost), 0);
    row->inclusive = larger(row->inclusive, row->weight);
}

void costs_add_stack(struct costs *costs, const id_list *frames, double cost)
{
    count_row(costs, cost);
    costs->tally->has_stacks = true;
    tally_add_stack(costs->tally, frames->at, frames->count, weight_of(costs, cost), 0);
}

void costs_set_inclusive(struct costs *costs, uint32_t symbol, double cost)
{
    costs->tally->has_stacks = true;
    struct tally_row *row = tally_add_row(costs->tally, symbol, 0, 0);
    row->inclusive = larger(row->inclusive, weight_of(costs, cost));
}

void costs_add_path(struct costs *costs, const id_list *frames, double cost)
{
    const struct reading *reading = costs->tally->reading;
    call_tree_add_path(
        reading->kept, &costs->tally->calls,
        (struct call_path){frames->at, frames->count, weight_of(costs, cost), 0, false},
        reading->options->keeps_paths);
}

void costs_drop_paths(struct costs *costs)
{
    call_tree_drop(costs->tally->reading->kept, &costs->tally->calls);
}

/* Finds whether rows are missing, from the tool's own total or from shares that fall short. */
static void find_total(struct costs *costs)
{
    const double share_rounding_pct = 0.05, rows = (double)costs->rows;
    struct tally *tally = costs->tally;
    if (!is_known(costs->total) && costs->listed_pct > 0 &&
        reading_check_shares(tally->reading, costs->listed_pct, share_rounding_pct * rows)) {
        costs->total = round_ratio(100 * costs->listed / costs->listed_pct);
        tally->is_estimated = true;
    }
    if (!is_known(costs->total))
        return;
    tally->weight = weight_of(costs, costs->total);
    tally->is_truncated =
        difference(costs->total, costs->listed) > or_zero(costs->rounding) * (rows + 1);
}

struct profile *costs_finish(struct costs *costs)
{
    struct tally *tally = costs->tally;
    if (!costs->rows)
        input_fail(tally->input, "the table has a header but no rows");
    find_total(costs);
    if (tally->weight <= 0)
        INPUT_FAIL_FILE(tally->input, "every cost in it is zero; profile a longer run");
    tally->samples = ABSENT;
    tally->variance = tally->weight * weight_of(costs, costs->period);
    struct profile *profile = tally_finish(tally);
    profile_set_fact(profile, costs->kind == COSTS_SECONDS ? FACT_MEASURE : FACT_UNIT,
                     span_of(costs->unit));
    if (costs->kind != COSTS_EVENTS)
        profile->figures[FIGURE_ROW_ROUNDING] = costs->rounding;
    if (costs->kind == COSTS_SECONDS)
        profile->figures[FIGURE_PROFILED_ROUNDING] = costs->rounding;
    if (tally->is_truncated)
        profile->figures[FIGURE_TRUNCATED_BELOW] = percent(costs->smallest, costs->total);
    return profile;
}
