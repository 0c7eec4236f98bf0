/* A file or pipe as a stream of UTF-8 lines, whether it came gzipped, in UTF-16 or with CRLF. */
#pragma once

#include "base/pool.h"
#include "base/span.h"
#include "io/byte_stream.h"

#include <iconv.h>

/* The format of an input is told from this many bytes at its start. */
#define INPUT_HEAD ((size_t)128 * 1024)

struct input {
    struct pool *pool; /* This pool lives as long as the input is being read. */
    const char *path;
    size_t line;       /* This is the number of the line that was last given out. */
    bool unterminated; /* That line was the last, and had no line end. */
    ovdiff_progress *progress;
    void *progress_context;

    /* A regular file that is not gzipped can be mapped through this descriptor. Others have -1. */
    int seekable;

    struct byte_stream stream;
    struct utf16 *utf16;
    char *buffer;
    size_t start, end, capacity;
    uint64_t bytes;
    char newline;
    bool ended;
};

struct input *input_open(struct pool *parent, const char *path);
/* Reads a copy of the descriptor; `path` names it in errors. */
struct input *input_open_descriptor(struct pool *parent, int descriptor, const char *path);
/* Reads a copy of the bytes. */
struct input *input_open_bytes(struct pool *parent, struct span bytes, const char *path);
void input_close(struct input *input);

/* Tells whether it can be read from any offset, as the next three functions require. */
bool input_has_ranges(const struct input *input);
/* Returns where the next line starts in the file. */
uint64_t input_offset(const struct input *input);
/* Limits the input to the file's bytes from `start` to `end`. The line number is not reset. */
void input_set_range(struct input *input, uint64_t start, uint64_t end);
struct input *input_open_range(struct pool *parent, const struct input *whole, uint64_t start,
                               uint64_t end);

/* Shows the unread part of the buffer: at least `wanted` bytes, unless the input ends sooner. */
struct span input_peek(struct input *input, size_t wanted);
/* Passes over bytes that input_peek showed. */
void input_skip(struct input *input, size_t count);

/* These two are the slow and the fast path of input_line. */
bool input_line_refilling(struct input *input, struct span *line);

static inline bool input_line_buffered(struct input *input, struct span *line)
{
    const char *start = input->buffer + input->start;
    const char *end = memchr(start, input->newline, input->end - input->start);
    if (!end)
        return false;
    *line = span_between(start, end > start && end[-1] == '\r' ? end - 1 : end);
    input->start += (size_t)(end - start) + 1;
    input->line++;
    return true;
}

/* Gives the next line without its line end. The line is valid until the next call. */
static inline bool input_line(struct input *input, struct span *line)
{
    return input_line_buffered(input, line) || input_line_refilling(input, line);
}

/* Gives the next line with plain spaces in place of the no-break ones that browsers paste. */
bool input_pasted_line(struct input *input, struct span *line);

/* Replaces the no-break spaces in a line that input_line gave. */
struct span input_clean(struct input *input, struct span line);

/* Fails with "PATH:LINE: ...", or with "PATH: ..." if input->line is 0. */
noreturn void input_fail(const struct input *input, const char *format, ...) PRINTF_LIKE(2, 3);

/* Returns the first INPUT_HEAD bytes, with plain spaces, for telling formats apart. */
struct span input_head(struct input *input);

/* Takes a line, with any line end, off the head of an input. */
struct span head_take_line(struct span *head);

/* Copies a text with spaces for its no-break spaces. `into` may be the text itself. */
struct span with_plain_spaces(struct span text, char *into);
