/*
 * Lines of perf script, some at a time. Most are frames of a function that was seen before, at
 * another address. Their symbols are looked up together, which saves most of the parsing.
 */
#pragma once

#include "base/map.h"
#include "io/input.h"
#include "read/perf/script_line.h"

struct line_batch {
    struct span lines[MAP_BATCH];
    uint32_t symbols[MAP_BATCH]; /* NO_INDEX unless the line is a known frame */
    size_t count;
};

/* Takes the next lines, and leaves it to the caller to count them. Returns false at the end. */
bool line_batch_read(struct line_batch *batch, struct input *input, const struct map *known_frames);
/* Has later lines known that differ from this one only in their address and offset. */
void known_frames_add(struct map *known_frames, struct pool *pool, struct span line,
                      const struct frame *frame, uint32_t symbol);
