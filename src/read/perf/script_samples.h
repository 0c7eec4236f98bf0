/* Counts the samples of perf script's text. */
#pragma once

#include "read/common/tally.h"
#include "read/perf/script_stack.h"
#include "read/perf/text.h"

/* The span of the timestamps stands for the length of the run. All times are in seconds. */
struct timestamps {
    double earliest, latest;
    double first, previous; /* These two go by the order of the file. */
    double largest_step_back;
    double declared_span; /* perf script --header gives it. */
    bool is_truncated;
};

struct samples {
    struct tallies tallies;
    struct losses losses;
    struct timestamps timestamps;
    uint32_t last_outermost; /* The last sample that was counted ends in this frame. */
    bool ends_oddly;         /* No empty line closed that sample, and its stack looks unfinished. */
    /* The rest describe the open sample. Between samples, `tally` is NULL. */
    struct tally *tally;
    struct period_sample open;
    struct stack stack;
};

void samples_init(struct samples *samples, struct reading *reading, const struct input *input);
/* Takes a line that starts with #. */
void samples_note_comment(struct samples *samples, struct span comment);
void samples_open(struct samples *samples, const struct sample_header *header);
/* Counts the open sample, if there is one. */
void samples_close(struct samples *samples);
/* Counts a last stack that no empty line has closed, which may be a sign of a truncated file. */
void samples_close_at_end(struct samples *samples);
/* Adds the samples of the next piece of the file, unless tallies_merge cannot. */
bool samples_join(struct samples *whole, const struct samples *next);
void samples_finish(struct samples *samples);
