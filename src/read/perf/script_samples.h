/* Counts the samples of perf script's text. */
#pragma once

#include "read/common/tally.h"
#include "read/perf/losses.h"
#include "read/perf/script_stack.h"
#include "read/perf/timestamps.h"

struct samples {
    struct tallies tallies;
    struct losses losses;
    struct timestamps timestamps;
    uint32_t last_outermost; /* the outermost frame of the last sample that was counted */
    bool ends_oddly;         /* no empty line closed that sample, and its stack looks unfinished */
                             /* The sample being read. */
    struct tally *tally;     /* NULL between samples */
    struct period_sample open;
    struct stack stack;
};

void samples_init(struct samples *samples, struct reading *reading, const struct input *input);
void samples_open(struct samples *samples, const struct sample_header *header);
/* Counts the open sample, if there is one. */
void samples_close(struct samples *samples);
/* The same for a stack that no empty line has closed, which may be a sign of a cut file. */
void samples_close_at_end(struct samples *samples);
/* Adds those of the next piece of the file, unless tallies_merge cannot. */
bool samples_join(struct samples *whole, const struct samples *next);
void samples_finish(struct samples *samples);
