#include "read/perf/report_table.h"

static const double share_rounding = 0.005;

static struct report_entry sum_of(const struct report_table *table, uint32_t member)
{
    struct report_entry sum = {0};
    VEC_EACH (entry, table->entries) {
        if (entry->member == member) {
            sum.self += entry->self;
            sum.samples += entry->samples;
            sum.period += entry->period;
        }
    }
    return sum;
}

/*
 * --percent-limit and head both truncate a sorted table, so a missing row is no larger than the
 * last. A function may have had a row for each command. Returns infinity if the table proves
 * nothing.
 */
static double bound_by_last_row(const struct report_table *table)
{
    const struct report_layout *layout = &table->layout;
    if (table->filtered || layout->members > 1 || layout->hierarchical ||
        layout_has(layout, COLUMN_OTHER) || layout_has(layout, COLUMN_SOURCE_LINE) ||
        layout_has(layout, COLUMN_SYMBOL_OFFSET))
        return INFINITY;
    double last = INFINITY;
    VEC_EACH (entry, table->entries) {
        double share = is_known(entry->children) ? entry->children : entry->self;
        if (!is_known(share) || share > last)
            return INFINITY;
        last = share;
    }
    return (last + share_rounding) * fmax(1, (double)table->commands.count);
}

static void add_rows(const struct report_table *table, const struct tallies *tallies,
                     struct tally *tally, uint32_t member, double total)
{
    struct pool *pool = tallies->input->pool;
    VEC_EACH (entry, table->entries) {
        if (entry->member != member ||
            (table->layout.members > 1 &&
             larger(entry->self, larger(entry->children, entry->period)) == 0))
            continue;
        tally->stacks++;
        tally_frame(pool, tally, symbols_whole(tallies->reading->symbols, entry->symbol),
                    entry->children * total / 100);
        struct tally_row *row = tally_frame(pool, tally, entry->symbol, 0);
        row->weight += is_known(entry->period) ? entry->period : entry->self * total / 100;
        row->samples += entry->samples;
    }
}

static void tally_member(const struct report_table *table, struct tallies *tallies, uint32_t member)
{
    size_t members = table->layout.members, rows = table->entries.count / members;
    struct report_entry sum = sum_of(table, member);
    double slack = share_rounding * (double)rows;

    struct tally *tally = tallies_get(
        tallies, member < table->events.count ? span_of(table->events.at[member]) : NO_SPAN);
    bool is_truncated = reading_check_shares(tallies->reading, sum.self, slack);
    bool alone = members == 1 && is_known(table->event_count);
    /* The counts in a group's header add all of its events together. */
    double scale = is_truncated ? 100 / sum.self : 1;
    double total = alone ? table->event_count : nearbyint(sum.period * scale);
    double samples = alone ? table->samples : sum.samples * scale;
    tally->kind = isfinite(total) ? WEIGHS_EVENTS : WEIGHS_SHARES;
    total = isfinite(total) ? total : 100;
    tally->is_truncated |= is_truncated || sum.period < total;
    tally->estimated |= is_truncated && !alone && tally->kind == WEIGHS_EVENTS;
    tally->weight += total;
    tally->samples += (alone ? table->samples_exact : !is_truncated) ? samples : ABSENT;
    if (total > 0)
        tally->variance += samples > 0 ? total * total / samples : ABSENT;
    tally->rows_have_samples = layout_has(&table->layout, COLUMN_SAMPLES);
    tally->has_stacks = layout_has(&table->layout, COLUMN_CHILDREN);
    if (tally->is_truncated)
        tally->truncated_below =
            fmax(tally->truncated_below, fmin(100 - sum.self + slack, bound_by_last_row(table)));
    add_rows(table, tallies, tally, member, total);
}

void report_table_tally(const struct report_table *table, struct tallies *tallies)
{
    for (uint32_t member = 0; table->entries.count && member < table->layout.members; member++)
        tally_member(table, tallies, member);
}
