/* Declares what the readers of perf script, perf report and folded stacks have in common. */
#pragma once

#include "read/common/tally.h"

#define PERF_UNKNOWN "[unknown]"
#define PERF_KERNEL "[kernel.kallsyms]"

/* Returns a module's name without its directory or a trailing " (deleted)". */
struct span perf_module(struct span printed);
/* Returns the "file.c:12" that a text starts with, or NULL for "??:0" and the like. */
const struct source *perf_source_line(struct symbols *symbols, struct span text);

/* perf may report one loss in records, the header and a warning, so the largest count is used. */
struct losses {
    double in_records, in_header, in_warning;
    bool has_loss; /* Some reports of a loss give no count. */
    bool is_throttled;
};

/* Looks for signs of lost samples in a text that is no sample, which may be several lines. */
void losses_note(struct losses *losses, struct span text);
void losses_merge(struct losses *whole, const struct losses *part);
void losses_describe(const struct losses *losses, struct profile *profile);

/* Fails, with `advice`, if the stacks are upside down: roots such as _start are their leaves. */
void stack_order_check(const struct reading *reading, const struct profile *profile,
                       const char *advice);
