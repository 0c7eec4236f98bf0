/* Merges the figures of a cell from the profiles, and compares a cell with its baseline's. */
#include "compare/cell.h"

#include "base/limits.h"
#include "base/text.h"
#include "compare/paths/paths.h"

static uint32_t sort_key(size_t run, size_t repeat)
{
    return (uint32_t)(run << 16) + (uint32_t)repeat;
}

/* Finds, by binary search, how many of the references have a sort key below `wanted`. */
static size_t count_before(const struct reference *references, size_t count, uint32_t wanted)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (sort_key(references[middle].run, references[middle].repeat) < wanted)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Returns the cell that starts with the row's reference number `offset`. */
static struct cell cell_from(const struct evidence *e, const struct row *row, size_t offset)
{
    const struct reference *first = row->references + offset;
    size_t count = 1;
    while (offset + count < row->count && first[count].run == first->run)
        count++;
    return (struct cell){first, count, &e->plan.runs[first->run], row->inclusive};
}

bool cell_next(const struct evidence *e, const struct row *row, struct cell *cell)
{
    size_t offset = cell->count ? (size_t)(cell->references - row->references) + cell->count : 0;
    if (offset < row->count)
        *cell = cell_from(e, row, offset);
    return offset < row->count;
}

struct cell cell_at(const struct evidence *e, const struct row *row, size_t run)
{
    size_t offset = count_before(row->references, row->count, sort_key(run, 0));
    return offset < row->count && row->references[offset].run == run
               ? cell_from(e, row, offset)
               : (struct cell){row->references, 0, &e->plan.runs[run], row->inclusive};
}

struct cell cell_of_repeat(struct cell cell, size_t repeat)
{
    if (!cell.count)
        return cell;
    size_t first =
        count_before(cell.references, cell.count, sort_key(cell.references->run, repeat));
    size_t end =
        count_before(cell.references, cell.count, sort_key(cell.references->run, repeat + 1));
    return (struct cell){cell.references + first, end - first, cell.run, NULL};
}

static double merge(const struct profile *profile, struct cell cell, enum metric metric)
{
    if (cell.count == 1)
        return profile_value(profile, cell.references->index, metric);
    enum merge_rule rule = metrics[metric].merge;
    enum metric by = profile_has(profile, METRIC_TIME) ? METRIC_TIME : METRIC_COVERAGE;
    double result = ABSENT, weighted = 0, weights = 0, heaviest = -1;
    for (size_t i = 0; i < cell.count; i++) {
        double value = profile_value(profile, cell.references[i].index, metric);
        if (rule == MERGE_ADD || rule == MERGE_LARGEST) {
            result = rule == MERGE_ADD ? add_known(result, value) : larger(result, value);
        } else if (is_known(value)) {
            double weight = or_zero(profile_value(profile, cell.references[i].index, by));
            if (weight >= heaviest)
                result = weight > heaviest ? value : larger(result, value);
            heaviest = larger(heaviest, weight);
            weighted += weight * value;
            weights += weight;
        }
    }
    if (rule == MERGE_WEIGHTED && weights > heaviest && weights > 0)
        return round_ratio(weighted / weights);
    return rule == MERGE_ADD ? round_noise(result, result) : result;
}

/* Tells whether a row that the profile lacks counts as zero, rather than as unknown. */
static bool lacking_is_zero(const struct profile *profile, enum metric metric)
{
    return (metrics[metric].merge == MERGE_ADD || metrics[metric].parts == PARTS_SHARE) &&
           profile_has(profile, metric) && !profile->traits[TRAIT_TRUNCATED];
}

/* Returns an upper bound on how many of the cell's repeats have measured the metric. */
static size_t most_values(struct cell cell, enum metric metric)
{
    return cell.count + (metric == METRIC_INCLUSIVE ? repeats_in_call_trees(cell) : 0);
}

/* If most repeats lack a row, the row's median is 0, and the other repeats need no visit. */
static bool is_mostly_zero(struct cell cell, enum metric metric)
{
    size_t zeros = 0, enough = 2 * most_values(cell, metric) + 1;
    for (size_t repeat = 0; repeat < cell.run->repeats.count && zeros < enough; repeat++)
        zeros += lacking_is_zero(cell.run->repeats.at[repeat], metric);
    return zeros == enough;
}

static double cell_value_or_zero(struct cell cell, size_t repeat, enum metric metric)
{
    double value = cell_value_in_repeat(cell, repeat, metric);
    bool is_zero = !is_known(value) && !cell_of_repeat(cell, repeat).count &&
                   lacking_is_zero(cell.run->repeats.at[repeat], metric);
    return is_zero ? 0 : value;
}

size_t cell_repeat_values(struct cell cell, enum metric metric, double *values)
{
    size_t count = 0;
    for (size_t repeat = 0; repeat < cell.run->repeats.count; repeat++)
        count += is_known(values[count] = cell_value_or_zero(cell, repeat, metric));
    return count;
}

/* Inlining this function would make runs with one repeat pay for its large stack frame. */
__attribute__((noinline)) static double median_of_repeats(struct cell cell, enum metric metric)
{
    double values[LIMIT_REPEATS];
    return is_mostly_zero(cell, metric) ? 0
                                        : median(values, cell_repeat_values(cell, metric, values));
}

struct spread cell_spread(struct cell cell, enum metric metric)
{
    double values[LIMIT_REPEATS];
    size_t count = cell.count ? cell_repeat_values(cell, metric, values) : 0;
    if (!count)
        return (struct spread){ABSENT, ABSENT, ABSENT};
    double middle = median(values, count);
    return (struct spread){values[0], middle, values[count - 1]};
}

double cell_signed_value(struct cell cell, enum metric metric)
{
    if (!most_values(cell, metric))
        return ABSENT;
    return cell.run->repeats.count == 1 && metric != METRIC_INCLUSIVE
               ? merge(cell.run->repeats.at[0], cell, metric)
               : median_of_repeats(cell, metric);
}

double cell_value(struct cell cell, enum metric metric)
{
    return cost_or_absent(cell_signed_value(cell, metric));
}

double cell_value_in_repeat(struct cell cell, size_t repeat, enum metric metric)
{
    struct cell own = cell_of_repeat(cell, repeat);
    const struct profile *profile = cell.run->repeats.at[repeat];
    double value = own.count ? merge(profile, own, metric) : ABSENT;
    if (metric != METRIC_INCLUSIVE)
        return value;
    /*
     * The inclusive shares of a row's symbols may overlap, so they cannot be added. The largest of
     * them, the row's self share and its share in the call tree are all lower bounds, and the
     * highest of these bounds is used.
     */
    if (own.count > 1 && is_known(value))
        value = larger(value, fmin(100, or_zero(merge(profile, own, METRIC_COVERAGE))));
    return larger(value, inclusive_share_in_tree(cell, repeat));
}

double cell_waiting_pct(const struct evidence *e, struct cell cell)
{
    double waiting = 0, whole = 0;
    for (size_t i = 0; i < cell.count; i++) {
        const struct reference *reference = &cell.references[i];
        double cost = or_zero(profile_value(cell.run->repeats.at[reference->repeat],
                                            reference->index, e->basis.cost));
        whole += cost;
        waiting += function_of(e, reference_symbol_id(e, reference))->is_waiting ? cost : 0;
    }
    return waiting > 0 ? round_places(100 * waiting / whole, 2) : ABSENT;
}

static int ascending(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

int place_order(const struct symbols *symbols, const struct place *a, const struct place *b)
{
    if (!a || !b)
        return ORDER(!a, !b);
    int order = source_order(a->source, b->source);
    order = order ? order : ORDER(a->call_count, b->call_count);
    for (size_t i = 0; !order && i < a->call_count; i++) {
        order = strcmp(symbols->list.at[a->calls[i].symbol].name,
                       symbols->list.at[b->calls[i].symbol].name);
        order = order ? order : source_order(a->calls[i].source, b->calls[i].source);
    }
    if (order || !a->loop || !b->loop)
        return order ? order : ORDER(!a->loop, !b->loop);
    order = source_order(a->loop->lines, b->loop->lines);
    return order ? order : ORDER(a->loop->id, b->loop->id);
}

static int heaviest_first(const void *first, const void *second, void *symbols)
{
    const struct symbol_cell *a = first, *b = second;
    int order = ORDER(b->cost, a->cost);
    order = order ? order : strcmp(a->symbol->name, b->symbol->name);
    order = order ? order : text_order(a->module, b->module);
    order = order ? order : source_order(a->symbol->source, b->symbol->source);
    return order ? order : place_order(symbols, a->symbol->place, b->symbol->place);
}

static void split(struct pool *pool, const struct evidence *e, struct cell cell, bool by_place,
                  struct symbol_cells *symbols)
{
    symbols->list.count = symbols->references.count = symbols->order.count = 0;
    for (size_t i = 0; i < cell.count; i++) {
        uint32_t symbol = reference_symbol_id(e, &cell.references[i]);
        VEC_PUSH(pool, symbols->order,
                 (uint64_t)(by_place ? symbol : symbols_whole(e->symbols, symbol)) << 32 | i);
    }
    VEC_SORT(symbols->order, ascending);
    VEC_RESERVE(pool, symbols->references, cell.count);
    VEC_EACH (key, symbols->order) {
        const struct symbol *symbol = &e->symbols->list.at[*key >> 32];
        struct reference *reference = &symbols->references.at[symbols->references.count++];
        *reference = cell.references[(uint32_t)*key];
        if (!symbols->list.count || VEC_LAST(symbols->list).symbol != symbol)
            VEC_PUSH(pool, symbols->list,
                     (struct symbol_cell){symbol,
                                          e->symbols->modules.at[symbol->module],
                                          0,
                                          {reference, 0, cell.run, NULL}});
        VEC_LAST(symbols->list).cell.count++;
    }
    VEC_EACH (symbol, symbols->list)
        symbol->cost = or_zero(cell_signed_value(symbol->cell, e->basis.cost));
    if (symbols->list.count > 1)
        qsort_r(symbols->list.at, symbols->list.count, sizeof *symbols->list.at, heaviest_first,
                (void *)e->symbols);
}

void cell_symbols(struct pool *pool, const struct evidence *e, struct cell cell,
                  struct symbol_cells *symbols)
{
    split(pool, e, cell, false, symbols);
}

void cell_places(struct pool *pool, const struct evidence *e, struct cell cell,
                 struct symbol_cells *places)
{
    split(pool, e, cell, true, places);
}

const char *const presence_names[] = {[PRESENT_NEW] = "new",
                                      [PRESENT_GONE] = "gone",
                                      [PRESENT_UNKNOWN] = "unknown",
                                      [PRESENT_IN_NEITHER] = NULL};

double cell_cost(const struct evidence *e, struct cell cell)
{
    if (cell.count)
        return cell_value(cell, e->basis.cost);
    return e->plan.entries[cell_run(e, cell)].is_truncated ? ABSENT : 0;
}

bool name_may_be_lost(const struct evidence *e, const struct row *row, size_t run,
                      struct cell other)
{
    if (!e->unnamed[run].count || !other.count || row->about->is_unresolved)
        return false;
    double more = unnamed_cost(&e->unnamed[run], row->about->module) -
                  unnamed_cost(&e->unnamed[cell_run(e, other)], row->about->module);
    return more > 0 && 10 * more >= cell_cost(e, other);
}

bool absence_is_certain(const struct evidence *e, const struct row *row, size_t run,
                        struct cell other)
{
    return !e->plan.entries[run].is_truncated && !name_may_be_lost(e, row, run, other);
}

/* Where the runs count in different units, only shares, rates and threads compare. */
static bool metric_compares(const struct evidence *e, enum metric metric)
{
    return is_ranked(e) || metrics[metric].unit == UNIT_PERCENT ||
           metrics[metric].unit == UNIT_RATE || metric == METRIC_THREADS;
}

struct change cell_change(const struct evidence *e, const struct row *row, struct cell cell,
                          struct cell base, enum metric metric)
{
    size_t run = cell_run(e, cell), baseline = cell_run(e, base);
    bool is_certain = (cell.count || absence_is_certain(e, row, run, base)) &&
                      (base.count || absence_is_certain(e, row, baseline, cell));
    struct change change = {presence_of(cell.count, base.count, is_certain),
                            cell_value(cell, metric), cell_value(base, metric), ABSENT,
                            row->tests && row->tests[run].significant && metric == e->basis.cost};
    if (run == baseline || e->plan.entries[run].failed || e->plan.entries[baseline].failed ||
        !metric_compares(e, metric) || !is_certain)
        return change;
    if (change.presence == PRESENT_IN_BOTH)
        change.delta = difference(change.value, change.baseline);
    else if (metrics[metric].merge == MERGE_ADD && change.presence != PRESENT_IN_NEITHER)
        change.delta = cell.count ? change.value : 0 - change.baseline;
    return change;
}

struct change row_change(const struct evidence *e, const struct row *row, size_t run,
                         enum metric metric)
{
    return cell_change(e, row, cell_at(e, row, run), cell_at(e, row, baseline_of(e, run)), metric);
}

double change_pct(struct change change)
{
    return change.presence == PRESENT_IN_BOTH ? percent(change.delta, change.baseline) : ABSENT;
}

double row_noise(const struct evidence *e, double first, double second, size_t run)
{
    const struct total *total = &e->totals[run];
    /* A count's sampling error grows as the square root of the count. */
    double sampling =
        total->value > 0 ? total->row_error * sqrt((first + second) / total->value) : 0;
    return larger(2 * total->row_rounding, NORMAL_QUANTILE * sampling);
}

struct repeated_cost {
    struct sample by_repeat;
    double mean, variance_of_mean;
};

static struct repeated_cost repeated_cost(struct pool *pool, const struct evidence *e,
                                          struct cell cell)
{
    const struct total *total = &e->totals[cell_run(e, cell)];
    double *values = POOL_ARRAY(pool, double, cell.run->repeats.count), sum = 0, count = 0;
    for (size_t repeat = 0; repeat < cell.run->repeats.count; repeat++) {
        values[repeat] = cell_value_or_zero(cell, repeat, e->basis.cost);
        sum += or_zero(values[repeat]);
        count += is_known(values[repeat]);
    }
    double mean = fmax(sum / count, 0),
           variance = total->value > 0 ? pow(total->row_error, 2) * mean / total->value : 0;
    return (struct repeated_cost){{values, cell.run->repeats.count}, mean, variance / count};
}

struct estimate estimate_cost_change(struct pool *parent, const struct evidence *e,
                                     struct cell base, struct cell cell)
{
    if (base.run->repeats.count < LEAST_FOR_INTERVAL ||
        cell.run->repeats.count < LEAST_FOR_INTERVAL)
        return (struct estimate){.difference = ABSENT};
    struct pool *pool = pool_child(parent);
    struct repeated_cost before = repeated_cost(pool, e, base),
                         after = repeated_cost(pool, e, cell);
    index_pairs rounds = shared_rounds(pool, base.run, cell.run);
    /* A small function often has no sample at all, so costs are not compared as logarithms. */
    struct estimate estimate =
        estimate_difference(pool, before.by_repeat, after.by_repeat, &rounds,
                            LEAST_OUTLIER_GAP * fmax(before.mean, after.mean));
    pool_free(pool);
    estimate.least_half_width =
        fmax(e->totals[cell_run(e, base)].row_rounding + e->totals[cell_run(e, cell)].row_rounding,
             NORMAL_QUANTILE * sqrt(before.variance_of_mean + after.variance_of_mean));
    return estimate;
}
