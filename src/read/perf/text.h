/* What perf script, perf report and folded stacks have in common. */
#pragma once

#include "base/span.h"
#include "model/profile.h"
#include "read/reading.h"

#define PERF_UNKNOWN "[unknown]"

/* This takes each line that is found again in a text whose line breaks were lost in pasting. */
typedef void line_handler(struct span line, void *context);

/* Returns the module's name without its directory. */
struct span perf_module(struct span printed);
/* Returns the "file.c:12" that a text starts with, or an empty text for "??:0" and the like. */
struct span perf_source_line(struct span text);

/* perf can report one loss of samples in three ways, so these counts do not add. */
struct losses {
    double in_records, in_header, in_warning;
    bool uncounted; /* A loss was reported with no number. */
    bool throttled;
};

/* Takes any line that is not a sample, or several whose breaks were lost. */
void losses_note(struct losses *losses, struct span text);
void losses_merge(struct losses *whole, const struct losses *part);
void losses_describe(const struct losses *losses, struct profile *profile);

/*
 * Fails if functions that start threads stand where the leaves should. `advice` ends the message.
 */
void stack_order_check(const struct reading *reading, const struct profile *profile,
                       const char *advice);
