/* Reads a file or pipe as lines of UTF-8, even if it is gzipped, in UTF-16 or has CRLF. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* Readers recognise their format from this many bytes at the start of an input: its head. */
#define INPUT_HEAD ((size_t)128 * 1024)

struct input {
    struct pool *pool; /* input_close frees this pool, so readers keep their working data in it. */
    const char *path;
    size_t line;       /* Errors name this line, which is normally the one that was read last. */
    bool unterminated; /* The input ended in the middle of a line. */
    ovdiff_progress *progress;
    void *progress_context;
    /* Readers that seek or map use this descriptor. It is -1 for a pipe or a gzipped file. */
    int seekable;

    /* Only the functions of this header use the remaining members. */
    int descriptor;
    bool is_file, ended;
    uint64_t offset, stop; /* The bytes between these file offsets have not been read yet. */
    uint64_t progress_bytes;
    struct gzip *gzip;
    struct utf16 *utf16;
    char *buffer;
    size_t start, end, capacity;
    char newline;
};

struct input *input_open(struct pool *parent, const char *path);
/* Opens the file that path_find finds in a directory, or returns NULL if there is none. */
struct input *input_open_in(struct pool *parent, const char *directory, const char *name);
/* Opens a file in the directory of another input, or returns NULL. It closes with that input. */
struct input *input_open_beside(const struct input *input, const char *name);
/* Reads from a duplicate of the descriptor. `path` only names the input in errors. */
struct input *input_open_descriptor(struct pool *parent, int descriptor, const char *path);
/* Reads from a copy of the bytes. `path` only names the input in errors. */
struct input *input_open_bytes(struct pool *parent, struct span bytes, const char *path);
void input_close(struct input *input);

/*
 * Tells whether the next three functions can be used on an input. They seek, so they need a regular
 * file that is neither gzipped nor in UTF-16.
 */
bool input_has_ranges(const struct input *input);
/* Returns the file offset at which the next line starts. */
uint64_t input_offset(const struct input *input);
/* Limits the input to the file's bytes from `start` to `end`. The line number is not reset. */
void input_set_range(struct input *input, uint64_t start, uint64_t end);
struct input *input_open_range(struct pool *parent, const struct input *whole, uint64_t start,
                               uint64_t end);

/* Returns at least `wanted` bytes, unless the input ends sooner, and leaves them unread. */
struct span input_peek(struct input *input, size_t wanted);
/* Consumes bytes that input_peek has returned. */
void input_skip(struct input *input, size_t count);

/*
 * Reads the next line if the buffer holds all of it, or else returns false. The buffer is never
 * refilled here, so lines that were returned earlier stay valid.
 */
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

/* Reads the next line without its line end. The line is valid until the next read. */
bool input_line(struct input *input, struct span *line);
/* Fails if a line from input_line has a NUL byte, and turns its no-break spaces into spaces. */
struct span input_clean(struct input *input, struct span line);
/* Calls input_line and input_clean, for a format that users may have copied from a browser. */
bool input_pasted_line(struct input *input, struct span *line);

/* Fails with "PATH:LINE: message", or with "PATH: message" before any line has been read. */
noreturn void input_fail(const struct input *input, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fails with "PATH: message", for a fault that is not on any one line. */
#define INPUT_FAIL_FILE(of, ...)                                                                   \
    input_fail(&(struct input){.pool = (of)->pool, .path = (of)->path}, __VA_ARGS__)

/* Returns the input's head without consuming it, with spaces in place of no-break spaces. */
struct span input_head(struct input *input);
/* Removes the first line from the head of an input and returns it. Lines end in CR or LF. */
struct span head_take_line(struct span *head);
bool head_has_line(struct span head, bool (*test)(struct span line));

/* Returns the text with spaces in place of no-break spaces. The result may or may not be a copy. */
struct span with_plain_spaces(struct pool *pool, struct span text);
