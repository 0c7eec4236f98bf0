/*
 * Reads a large file on several threads. The reader first reads a little alone, to learn what the
 * file looks like, such as a table's columns. The rest is split into pieces, and a copy of the
 * reader reads each piece. If a piece fails or cannot be joined, the first reader takes over at
 * that piece, so every result and error is the one that a single thread gives.
 */
#pragma once

#include "read/reading.h"

/* A format supplies these steps, in which `reader` and `copy` point to the format's own state. */
struct piecewise {
    /* Reads until the input ends, and is called again when the input has been extended. */
    void (*read)(void *reader);
    /* Tells whether a piece can safely start at the line. */
    bool (*starts_record)(const void *reader, struct span line);
    /*
     * Returns a reader for another thread, which expects the same layout and has counted nothing.
     * The two readers may share only memory that neither changes.
     */
    void *(*copy)(const void *reader, struct reading *reading, struct input *input);
    /*
     * Adds what the copy read, while the reader's input is at the line before the piece. Returns
     * false, and adds nothing, if one thread could have read the piece differently, as when the
     * layout has changed since the copy was made.
     */
    bool (*join)(void *reader, void *copy);
};

/* Reads the rest of the input, with up to reading->threads threads. */
void pieces_read(struct reading *reading, struct input *input, const struct piecewise *format,
                 void *reader);
