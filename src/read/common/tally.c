#include "read/common/tally.h"

#include "base/limits.h"
#include "base/text.h"
#include "read/common/event.h"

struct tally *tallies_get(struct tallies *tallies, struct span event)
{
    struct pool *pool = tallies->input->pool;
    uint32_t at = *map_insert(pool, &tallies->by_event, key_text(event), tallies->list.count);
    if (at == tallies->list.count) {
        if (at == LIMIT_EVENTS)
            input_fail(tallies->input, "there are more events than the limit of %d", LIMIT_EVENTS);
        VEC_PUSH(pool, tallies->list, POOL_NEW(pool, struct tally));
        VEC_LAST(tallies->list)->event = pool_copy(pool, event.at, event.length);
    }
    return tallies->list.at[at];
}

void tally_add(const struct tallies *tallies, struct tally *tally, const uint32_t *frames,
               size_t count, struct amount amount)
{
    struct pool *pool = tallies->input->pool;
    const struct reading *reading = tallies->reading;
    tally->stacks++;
    tally->weight += amount.weight;
    tally->samples += amount.samples;
    tally->variance += amount.squares;
    bool has_places = reading->symbols->places_by_identity.count;
    for (size_t i = 0; i < count; i++)
        tally_frame(pool, tally,
                    has_places ? symbols_whole(reading->symbols, frames[i]) : frames[i],
                    amount.weight);
    struct tally_row *leaf = tally_frame(pool, tally, frames[0], amount.weight);
    leaf->weight += amount.weight;
    leaf->samples += amount.samples;
    leaf->wall_time += amount.wall_time;
    /*
     * The tree is built even while has_stacks is false, since the first stack may follow samples
     * that have none.
     */
    call_tree_count(reading->kept, &tally->calls,
                    (struct call_path){frames, count, amount.weight, amount.wall_time, false},
                    reading->options->keeps_paths);
}

/*
 * Adds a tally to another. `symbols` gives the index that each of its symbols has in the whole, or
 * is NULL if they are the same.
 */
static void tally_absorb(const struct tallies *tallies, struct tally *whole,
                         const struct tally *part, const uint32_t *symbols, size_t lines_before)
{
    struct pool *pool = tallies->input->pool;
    whole->weight += part->weight;
    whole->samples += part->samples;
    whole->variance += part->variance;
    whole->stacks += part->stacks;
    whole->has_stacks |= part->has_stacks;
    whole->is_truncated |= part->is_truncated;
    whole->truncated_below = fmax(whole->truncated_below, part->truncated_below);
    whole->estimated |= part->estimated;
    for (uint32_t i = 0; i < part->rows.count; i++) {
        const struct tally_row *from = &part->rows.at[i];
        uint32_t symbol = symbols ? symbols[i] : i;
        if (!from->last_stack)
            continue;
        VEC_EXTEND(pool, whole->rows, (size_t)symbol + 1);
        struct tally_row *row = &whole->rows.at[symbol];
        row->weight += from->weight;
        row->wall_time += from->wall_time;
        row->samples += from->samples;
        row->inclusive += from->inclusive;
        row->last_stack = whole->stacks;
    }
    struct period_sample largest = part->periods.largest;
    largest.line += lines_before;
    largest.symbol = symbols && largest.period > 0 ? symbols[largest.symbol] : largest.symbol;
    periods_merge(&whole->periods, &part->periods, largest);
    call_tree_absorb(tallies->reading->kept, &whole->calls, &part->calls, symbols, 1,
                     tallies->reading->options->keeps_paths);
}

/* Whole numbers below this add up to the same in any order. */
static const double exact_limit = 0x1p53;

static bool can_merge(const struct tallies *whole, const struct tallies *next)
{
    if (whole->list.count + next->list.count > LIMIT_EVENTS)
        return false;
    VEC_EACH (entry, next->list) {
        const struct tally *part = *entry, nothing = {.kind = part->kind};
        uint32_t at = map_get(&whole->by_event, key_string(part->event));
        const struct tally *tally = at == NO_INDEX ? &nothing : whole->list.at[at];
        if (tally->kind != part->kind || tally->weight + part->weight >= exact_limit)
            return false;
    }
    return true;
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
        tally_absorb(whole, tally, *part, symbols, whole->input->line);
    }
    return symbols;
}

static int preference(const struct tally *tally, const char *wanted)
{
    if (wanted && !strcmp(tally->event, wanted))
        return INT32_MAX;
    return tally->weight > 0 ? event_preference(span_of(tally->event)) : -1;
}

static struct tally *choose(const struct tallies *tallies)
{
    struct pool *pool = tallies->input->pool;
    const char *wanted = tallies->reading->options->event;
    struct tally *best = NULL;
    string_list names = {0};
    VEC_EACH (entry, tallies->list) {
        struct tally *tally = *entry;
        VEC_PUSH(pool, names, tally->event);
        if ((!wanted || !*tally->event ||
             event_matches(pool, span_of(tally->event), span_of(wanted))) &&
            (!best || preference(tally, wanted) > preference(best, wanted)))
            best = tally;
    }
    if (!best)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: it has no event '%s', only %s",
                  tallies->input->path, wanted, text_list(pool, &names, 20));
    return best;
}

static bool names_core_type(struct pool *pool, const char *event)
{
    return event &&
           strcmp(event_canonical(pool, span_of(event)), event_family(pool, span_of(event))) != 0;
}

/* A hybrid CPU splits one event over its core types. Returns the names of the other events. */
static string_list join_core_types(const struct tallies *tallies, struct tally *chosen)
{
    struct pool *pool = tallies->input->pool;
    const char *family = event_family(pool, span_of(chosen->event));
    bool joins = names_core_type(pool, chosen->event) && chosen->kind != WEIGHS_SHARES &&
                 !names_core_type(pool, tallies->reading->options->event);
    struct map taken = {0};
    map_insert(pool, &taken, key_string(event_canonical(pool, span_of(chosen->event))), 0);
    string_list others = {0};
    VEC_EACH (entry, tallies->list) {
        struct span event = span_of((*entry)->event);
        if (*entry == chosen)
            continue;
        size_t count = taken.count;
        if (joins && (*entry)->kind == chosen->kind && names_core_type(pool, event.at) &&
            !strcmp(event_family(pool, event), family))
            map_insert(pool, &taken, key_string(event_canonical(pool, event)), 0);
        if (taken.count > count)
            tally_absorb(tallies, chosen, *entry, NULL, 0);
        else if ((*entry)->weight > 0)
            VEC_PUSH(pool, others, event.at);
    }
    chosen->event = joins ? family : chosen->event;
    return others;
}

static void add_rows(const struct tally *tally, struct profile *profile)
{
    for (size_t symbol = 0; symbol < tally->rows.count; symbol++) {
        const struct tally_row *row = &tally->rows.at[symbol];
        if (!row->last_stack)
            continue;
        struct values values;
        values_clear(&values);
        values.of[METRIC_COVERAGE] = percent(row->weight, tally->weight);
        values.of[METRIC_SAMPLES] = tally->rows_have_samples ? row->samples : ABSENT;
        if (tally->rows_have_wall_time)
            values.of[METRIC_WALL_TIME] = round_places(row->wall_time, 9);
        if (tally->has_stacks)
            values.of[METRIC_INCLUSIVE] = fmin(100, percent(row->inclusive, tally->weight));
        if (tally->kind == WEIGHS_SECONDS)
            values.of[METRIC_TIME] = round_places(row->weight, 9);
        if (tally->kind == WEIGHS_EVENTS) {
            values.of[METRIC_EVENTS] = round_noise(row->weight, row->weight);
            profile_derive_from_counts(profile, &values);
            /* A report's rows are worked out from shares, but perf's events are whole. */
            if (*tally->event)
                values.of[METRIC_EVENTS] = nearbyint(row->weight);
        }
        profile_add_row(profile, (uint32_t)symbol, &values);
    }
}

struct profile *tally_finish(struct reading *reading, struct tally *tally)
{
    struct profile *profile = reading_add_run(reading, NO_SPAN);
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
    profile->traits[TRAIT_ESTIMATED] = tally->estimated;
    if (tally->is_truncated && tally->truncated_below > 0)
        profile->figures[FIGURE_TRUNCATED_BELOW] = round_ratio(tally->truncated_below);
    periods_remark(&tally->periods, reading->symbols, profile);
    add_rows(tally, profile);
    call_tree_seal(profile->pool, &tally->calls);
    if (tally->has_stacks) {
        profile->calls = tally->calls;
        tally->calls = (struct call_tree){0};
    }
    return profile;
}

struct profile *tallies_finish(struct tallies *tallies)
{
    struct pool *pool = tallies->input->pool;
    struct tally *tally = tallies->list.count ? choose(tallies) : NULL;
    string_list others = tally ? join_core_types(tallies, tally) : (string_list){0};
    if (!tally || tally->weight <= 0 || !tally->rows.count)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: it holds no samples", tallies->input->path);
    struct profile *profile = tally_finish(tallies->reading, tally);
    profile_set_fact(profile, FACT_OTHER_EVENTS, span_of(text_list(pool, &others, 8)));
    if (tallies->lost_samples > 0)
        profile->figures[FIGURE_LOST_SAMPLES] = tallies->lost_samples;
    VEC_EACH (entry, tallies->list)
        call_tree_drop(profile->pool, &(*entry)->calls);
    return profile;
}
