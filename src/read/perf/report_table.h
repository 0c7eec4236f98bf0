/* The rows of one table of a perf report, and how they become a tally for each of its events. */
#pragma once

#include "read/common/tally.h"
#include "read/perf/report_columns.h"

/* This is what a row says about one event of the group. Shares are percentages. */
struct report_entry {
    uint32_t symbol, member;
    double self, children, samples, period;
};

struct report_table {
    string_list events;
    double samples, event_count;
    bool samples_exact;
    bool filtered; /* perf said that it shows only some modules, commands or symbols. */
    struct report_layout layout;
    struct map commands;
    VEC(struct report_entry) entries;
};

void report_table_tally(const struct report_table *table, struct tallies *tallies);
