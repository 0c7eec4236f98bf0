/* The bytes of a file or pipe, unpacked if they are gzipped. Only input.c uses it. */
#pragma once

#include "base/pool.h"

#include <zlib.h>

struct input;

struct byte_stream {
    int descriptor; /* The stream owns this descriptor, unless it is -1. */
    bool is_file;   /* It is a regular file, which is read from its start. */
    bool is_roomy_pipe;
    uint64_t offset, stop; /* This range of the file is still to be read. */
    bool started, in_member;
    unsigned char *packed; /* It is NULL unless the stream is gzipped. */
    z_stream zlib;
};

/* Takes the descriptor over. */
void byte_stream_open(struct byte_stream *stream, int descriptor);
void byte_stream_close(struct byte_stream *stream);
/* Gives fewer than `size` bytes only at the end. `size` is INPUT_HEAD. */
size_t byte_stream_read(struct input *input, char *into, size_t size);
