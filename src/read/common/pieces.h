/*
 * Reads a large file on several threads. The reader first reads a little alone, which settles its
 * assumptions: a table's columns, say. The rest is split into pieces, each for a copy of the
 * reader. Where a piece fails or cannot be joined, the first reader goes on from there alone. So
 * every result and error is the one that a single thread gives.
 */
#pragma once

#include "read/reading.h"

/* A format supplies these steps. `reader` and `copy` are its own state. */
struct piecewise {
    /* Reads until its input ends. It is called again when the input has more. */
    void (*read)(void *reader);
    /* Tells whether it is sure that a copy could start at this line. */
    bool (*starts_record)(const void *reader, struct span line);
    /*
     * Returns a reader that has the same assumptions, but has counted nothing and shares no memory.
     */
    void *(*copy)(const void *reader, struct reading *reading, struct input *input);
    /*
     * Adds what the copy read. If the copy's assumptions no longer hold, it changes nothing and
     * returns false. The reader's input is at the line before the copy's first.
     */
    bool (*join)(void *reader, void *copy);
};

/* Reads the rest of the input, with up to reading->threads threads. */
void pieces_read(struct reading *reading, struct input *input, const struct piecewise *format,
                 void *reader);
