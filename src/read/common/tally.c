#include "read/common/tally.h"

#include "base/limits.h"
#include "read/common/event.h"

struct tally *tally_new(struct reading *reading, const struct input *input, struct span event)
{
    struct tally *tally = POOL_NEW(input->pool, struct tally);
    tally->reading = reading;
    tally->input = input;
    tally->event = pool_copy(input->pool, event.at, event.length);
    return tally;
}

/* Counts a frame of the current stack. A recursive function gets its inclusive cost only once. */
static inline struct tally_row *add_frame(struct tally *tally, uint32_t symbol, double inclusive)
{
    if (symbol >= tally->rows.count)
        VEC_EXTEND(tally->input->pool, tally->rows, (size_t)symbol + 1);
    struct tally_row *row = &tally->rows.at[symbol];
    row->inclusive += row->last_stack == tally->stacks ? 0 : inclusive;
    row->last_stack = tally->stacks;
    return row;
}

struct tally_row *tally_add_row(struct tally *tally, uint32_t symbol, double weight,
                                double inclusive)
{
    tally->stacks++;
    add_frame(tally, symbols_whole(tally->reading->symbols, symbol), inclusive);
    struct tally_row *row = add_frame(tally, symbol, weight);
    row->weight += weight;
    return row;
}

void tally_add_stack(struct tally *tally, const uint32_t *frames, size_t count, double weight,
                     double wall_time)
{
    const struct reading *reading = tally->reading;
    tally->weight += weight;
    tally->samples++;
    tally->variance += weight * weight;
    tally->stacks++;
    bool has_places = reading->symbols->places_by_identity.count;
    for (size_t i = 0; i < count; i++)
        add_frame(tally, has_places ? symbols_whole(reading->symbols, frames[i]) : frames[i],
                  weight);
    struct tally_row *leaf = add_frame(tally, frames[0], weight);
    leaf->weight += weight;
    leaf->samples++;
    leaf->wall_time += wall_time;
    /* Call paths are stored even while `has_stacks` is false, since a later sample may set it. */
    call_tree_add_path(reading->kept, &tally->calls,
                       (struct call_path){frames, count, weight, wall_time, false},
                       reading->options->keeps_paths);
}

void tally_note_period(struct tally *tally, struct period_sample sample)
{
    int bucket = sample.period >= 1 ? ilogb(sample.period) : 0;
    tally->periods[bucket].samples++;
    tally->periods[bucket].weight += sample.period;
    if (sample.period > tally->largest_period.period)
        tally->largest_period = sample;
}

/*
 * A faulty counter gives a few samples an absurd period. Samples count as absurd if they are rare,
 * carry much of the weight, and have at least 64 times the period of every other sample.
 */
static void remark_on_periods(const struct tally *tally, struct profile *profile)
{
    const double rare_share = 0.01, heavy_share = 0.1, fewest_others = 10;
    const int gap_in_buckets = 7;
    double samples_below = 0, weight_below = 0;
    for (int i = 0, below = 0; i < PERIOD_BUCKETS; i++) {
        if (tally->periods[i].samples == 0)
            continue;
        double count = tally->samples - samples_below, share = 1 - weight_below / tally->weight;
        if (i - below >= gap_in_buckets && samples_below >= fewest_others &&
            count <= fmax(1, rare_share * tally->samples) && share >= heavy_share) {
            struct period_sample largest = tally->largest_period;
            const char *function = tally->reading->symbols->list.at[largest.symbol].name;
            ADD_REMARK(profile, "absurd_periods", number_value("samples", count),
                       number_value("share_pct", 100 * share),
                       number_value("line", (double)largest.line), text_value("function", function),
                       number_value("period", largest.period),
                       number_value("usual_period", nearbyint(weight_below / samples_below)));
            return;
        }
        samples_below += tally->periods[i].samples;
        weight_below += tally->periods[i].weight;
        below = i;
    }
}

static struct values values_of(const struct tally *tally, const struct tally_row *row,
                               const struct profile *profile)
{
    struct values values;
    values_clear(&values);
    values.of[METRIC_COVERAGE] = percent(row->weight, tally->weight);
    if (tally->rows_have_samples)
        values.of[METRIC_SAMPLES] = row->samples;
    if (tally->rows_have_wall_time)
        values.of[METRIC_WALL_TIME] = round_places(row->wall_time, 9);
    if (tally->has_stacks)
        values.of[METRIC_INCLUSIVE] = fmin(100, percent(row->inclusive, tally->weight));
    if (tally->kind == WEIGHS_SECONDS)
        values.of[METRIC_TIME] = round_places(row->weight, 9);
    if (tally->kind == WEIGHS_EVENTS) {
        values.of[METRIC_EVENTS] = round_noise(row->weight, row->weight);
        profile_derive_from_counts(profile, &values);
        /* A count that was computed from a percentage of perf report is rounded to whole events. */
        if (*tally->event)
            values.of[METRIC_EVENTS] = nearbyint(row->weight);
    }
    return values;
}

struct profile *tally_finish(struct tally *tally)
{
    struct profile *profile = reading_add_run(tally->reading, NO_SPAN);
    event_describe(profile, span_of(tally->event));
    if (tally->kind == WEIGHS_EVENTS)
        profile_set_events(profile, round_noise(tally->weight, tally->weight),
                           event_is_clock(span_of(tally->event)));
    if (tally->kind == WEIGHS_SECONDS)
        profile->figures[FIGURE_PROFILED_TIME] = round_places(tally->weight, 9);
    if (tally->kind != WEIGHS_SHARES) {
        profile->figures[FIGURE_SAMPLES] = tally->samples;
        profile->figures[FIGURE_SAMPLING_ERROR] = percent(sqrt(tally->variance), tally->weight);
    }
    profile->traits[TRAIT_TRUNCATED] = tally->is_truncated;
    profile->traits[TRAIT_ESTIMATED] = tally->is_estimated;
    if (tally->truncated_below > 0)
        profile->figures[FIGURE_TRUNCATED_BELOW] = round_ratio(tally->truncated_below);
    remark_on_periods(tally, profile);
    for (uint32_t symbol = 0; symbol < tally->rows.count; symbol++) {
        if (tally->rows.at[symbol].last_stack) {
            struct values values = values_of(tally, &tally->rows.at[symbol], profile);
            profile_add_row(profile, symbol, &values);
        }
    }
    call_tree_seal(profile->pool, &tally->calls);
    if (tally->has_stacks) {
        profile->calls = tally->calls;
        tally->calls = (struct call_tree){0};
    }
    return profile;
}

struct tally *tallies_get(struct tallies *tallies, struct span event)
{
    struct pool *pool = tallies->input->pool;
    uint32_t at = *map_insert(pool, &tallies->by_event, key_text(event), tallies->list.count);
    if (at == LIMIT_EVENTS)
        input_fail(tallies->input, "there are more events than the limit of %d", LIMIT_EVENTS);
    if (at == tallies->list.count)
        VEC_PUSH(pool, tallies->list, tally_new(tallies->reading, tallies->input, event));
    return tallies->list.at[at];
}

/*
 * Adds one tally to another. If `part` comes from the next piece of the file, `symbols` gives its
 * symbols' indices in the whole; otherwise `symbols` is NULL.
 */
static void absorb(struct tally *whole, const struct tally *part, const uint32_t *symbols)
{
    whole->weight += part->weight;
    whole->samples += part->samples;
    whole->variance += part->variance;
    whole->stacks += part->stacks;
    whole->has_stacks |= part->has_stacks;
    whole->is_truncated |= part->is_truncated;
    whole->is_estimated |= part->is_estimated;
    whole->truncated_below = fmax(whole->truncated_below, part->truncated_below);
    for (uint32_t i = 0; i < part->rows.count; i++) {
        const struct tally_row *from = &part->rows.at[i];
        if (!from->last_stack)
            continue;
        struct tally_row *row = add_frame(whole, symbols ? symbols[i] : i, 0);
        row->weight += from->weight;
        row->samples += from->samples;
        row->inclusive += from->inclusive;
        row->wall_time += from->wall_time;
    }
    for (int i = 0; i < PERIOD_BUCKETS; i++) {
        whole->periods[i].samples += part->periods[i].samples;
        whole->periods[i].weight += part->periods[i].weight;
    }
    if (part->largest_period.period > whole->largest_period.period) {
        whole->largest_period = part->largest_period;
        if (symbols) {
            whole->largest_period.line += whole->input->line;
            whole->largest_period.symbol = symbols[part->largest_period.symbol];
        }
    }
    call_tree_add_tree(whole->reading->kept, &whole->calls, &part->calls, symbols, 1,
                       whole->reading->options->keeps_paths);
}

static bool can_merge(const struct tallies *whole, const struct tallies *next)
{
    /* Doubles add whole numbers exactly up to 2^53, so below that their order is irrelevant. */
    const double exact_limit = 0x1p53;
    VEC_EACH (part, next->list) {
        uint32_t at = map_get(&whole->by_event, key_string((*part)->event));
        const struct tally *tally = at == NO_INDEX ? *part : whole->list.at[at];
        if (tally->kind != (*part)->kind || tally->weight + (*part)->weight >= exact_limit)
            return false;
    }
    return whole->list.count + next->list.count <= LIMIT_EVENTS;
}

const uint32_t *tallies_merge(struct tallies *whole, const struct tallies *next)
{
    if (!can_merge(whole, next))
        return NULL;
    const uint32_t *symbols =
        symbols_import(whole->reading->symbols, next->reading->symbols, whole->input->pool);
    VEC_EACH (part, next->list) {
        struct tally *tally = tallies_get(whole, span_of((*part)->event));
        tally->kind = (*part)->kind;
        tally->rows_have_samples = (*part)->rows_have_samples;
        absorb(tally, *part, symbols);
    }
    return symbols;
}

static int preference(const struct tally *tally, const char *wanted)
{
    if (wanted && !strcmp(tally->event, wanted))
        return INT32_MAX;
    return tally->weight > 0 ? event_preference(span_of(tally->event)) : -1;
}

/*
 * Returns the tally of the event that --event names, or else of the event closest to time. Returns
 * NULL if there are no tallies, and fails if none matches --event.
 */
static struct tally *choose(const struct tallies *tallies)
{
    struct pool *pool = tallies->input->pool;
    const char *wanted = tallies->reading->options->event;
    struct tally *best = NULL;
    string_list names = {0};
    VEC_EACH (entry, tallies->list) {
        struct tally *tally = *entry;
        VEC_PUSH(pool, names, tally->event);
        if ((!*tally->event || event_matches(span_of(tally->event), wanted)) &&
            (!best || preference(tally, wanted) > preference(best, wanted)))
            best = tally;
    }
    if (names.count && !best)
        INPUT_FAIL_FILE(tallies->input, "it has no event '%s', only %s", wanted,
                        text_list(pool, &names, 20));
    return best;
}

/*
 * A hybrid CPU splits an event by core type, as in cpu_core/cycles/ and cpu_atom/cycles/, so the
 * parts are added to `chosen`, unless --event names one type or the weights are only percentages.
 * Returns the events that are left out.
 */
static string_list join_core_types(const struct tallies *tallies, struct tally *chosen)
{
    struct pool *pool = tallies->input->pool;
    const char *family = event_family(pool, span_of(chosen->event));
    struct span own_type = event_core_type(span_of(chosen->event));
    bool joins = own_type.length && chosen->kind != WEIGHS_SHARES &&
                 !event_core_type(span_of(tallies->reading->options->event)).length;
    struct map joined_types = {0};
    map_add(pool, &joined_types, key_text(own_type));
    string_list others = {0};
    VEC_EACH (entry, tallies->list) {
        struct span event = span_of((*entry)->event), type = event_core_type(event);
        if (joins && (*entry)->kind == chosen->kind && type.length &&
            !strcmp(event_family(pool, event), family) &&
            map_add(pool, &joined_types, key_text(type)))
            absorb(chosen, *entry, NULL);
        else if (*entry != chosen && (*entry)->weight > 0)
            VEC_PUSH(pool, others, event.at);
    }
    if (joins)
        chosen->event = family;
    return others;
}

struct profile *tallies_finish(struct tallies *tallies)
{
    struct pool *pool = tallies->input->pool;
    struct tally *tally = choose(tallies);
    string_list others = tally ? join_core_types(tallies, tally) : (string_list){0};
    if (!tally || tally->weight <= 0 || !tally->rows.count)
        INPUT_FAIL_FILE(tallies->input, "it holds no samples");
    struct profile *profile = tally_finish(tally);
    profile_set_fact(profile, FACT_OTHER_EVENTS, span_of(text_list(pool, &others, 8)));
    VEC_EACH (entry, tallies->list)
        call_tree_drop(profile->pool, &(*entry)->calls);
    return profile;
}
