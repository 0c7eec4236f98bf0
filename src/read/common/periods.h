/* Finds the few samples whose period is out of all proportion, as a faulty counter gives them. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

#define PERIOD_BUCKETS 68 /* There is one for each power of two up to LARGEST_NUMBER. */

struct period_sample {
    double period;
    size_t line;
    uint32_t symbol;
};

/* A zeroed one is empty. */
struct periods {
    struct {
        double samples, weight;
    } buckets[PERIOD_BUCKETS];
    struct period_sample largest;
};

void periods_add(struct periods *periods, struct period_sample sample);
/* `largest` is the part's largest sample, with its line and symbol as the whole has them. */
void periods_merge(struct periods *whole, const struct periods *part, struct period_sample largest);
void periods_remark(const struct periods *periods, const struct symbols *symbols,
                    struct profile *profile);
