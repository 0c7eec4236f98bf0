#include "io/input.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/utf8.h"
#include "io/opened_files.h"
#include "io/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

struct gzip {
    z_stream zlib;
    bool in_member; /* A gzip file is a series of members, which are compressed separately. */
    char raw[INPUT_HEAD];
};

struct utf16 {
    iconv_t converter;
    size_t pending;
    char raw[2 * INPUT_HEAD];
};

void input_fail(const struct input *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = pool_vprintf(input->pool, format, arguments);
    va_end(arguments);
    const char *line = input->line ? pool_printf(input->pool, ":%zu", input->line) : "";
    ovdiff_error error = {.kind = OVDIFF_ERROR_INPUT, .line = input->line};
    const char *message = pool_printf(input->pool, "%s%s: %s", input->path, line, cause);
    utf8_escape(error.message, sizeof error.message, span_of(message), ESCAPE_CONTROLS);
    pool_raise(input->pool, &error);
}

/* Reads a block of INPUT_HEAD bytes, or fewer at the end of the input, and returns its size. */
static size_t read_block(struct input *input, char *into)
{
    size_t done = 0;
    while (done < INPUT_HEAD && input->offset < input->stop) {
        size_t size = at_most(input->stop - input->offset, INPUT_HEAD - done);
        ssize_t count = input->is_file
                            ? pread(input->descriptor, into + done, size, (off_t)input->offset)
                            : read(input->descriptor, into + done, size);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            input_fail(input, "%s", strerror(errno));
        if (!count)
            input->stop = input->offset;
        done += (size_t)count;
        input->offset += (size_t)count;
    }
    return done;
}

/* zlib's gzread is not used, since it takes damage between members for the end of the file. */
static size_t inflate_block(struct input *input, char *into)
{
    struct gzip *gzip = input->gzip;
    z_stream *zlib = &gzip->zlib;
    zlib->next_out = (Bytef *)into;
    zlib->avail_out = INPUT_HEAD;
    while (zlib->avail_out) {
        if (!zlib->avail_in) {
            zlib->next_in = (Bytef *)gzip->raw;
            zlib->avail_in = (uInt)read_block(input, gzip->raw);
        }
        if (!gzip->in_member && !zlib->avail_in)
            break;
        /* gzip allows zeros as padding after a member. */
        if (!gzip->in_member && !*zlib->next_in) {
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        int status = inflate(zlib, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR)
            pool_fail_memory(input->pool);
        if (status != Z_OK && status != Z_STREAM_END)
            input_fail(input, "the gzip stream is %s",
                       status == Z_BUF_ERROR ? "cut short" : "damaged");
        gzip->in_member = status == Z_OK;
        if (!gzip->in_member)
            inflateReset(zlib);
    }
    return INPUT_HEAD - zlib->avail_out;
}

static size_t read_uncompressed(struct input *input, char *into)
{
    size_t count = input->gzip ? inflate_block(input, into) : read_block(input, into);
    input->progress_bytes += count;
    if (input->progress)
        input->progress(input->path, input->progress_bytes, input->progress_context);
    return count;
}

static size_t read_utf16(struct input *input, char *into)
{
    struct utf16 *utf16 = input->utf16;
    if (utf16->pending < INPUT_HEAD)
        utf16->pending += read_uncompressed(input, utf16->raw + utf16->pending);
    char *raw = utf16->raw;
    size_t room = INPUT_HEAD;
    iconv(utf16->converter, &raw, &utf16->pending, &into, &room);
    if (room == INPUT_HEAD && utf16->pending)
        input_fail(input, "the UTF-16 text is cut short or damaged");
    memmove(utf16->raw, raw, utf16->pending);
    return INPUT_HEAD - room;
}

/* Moves the unread bytes to the start of the buffer, and appends one more block. */
static void refill(struct input *input)
{
    size_t unread = input->end - input->start;
    if (input->start)
        memmove(input->buffer, input->buffer + input->start, unread);
    input->start = 0;
    input->end = unread;
    input->buffer =
        vec_reserve(input->pool, input->buffer, &input->capacity, unread + INPUT_HEAD, 1);
    size_t count = (input->utf16 ? read_utf16 : read_uncompressed)(input, input->buffer + unread);
    input->end += count;
    input->ended = input->utf16 ? !count : count < INPUT_HEAD;
}

static void discard_and_refill(struct input *input)
{
    input->start = input->end;
    refill(input);
}

struct span input_peek(struct input *input, size_t wanted)
{
    while (input->end - input->start < wanted && !input->ended)
        refill(input);
    return (struct span){input->buffer + input->start, input->end - input->start};
}

void input_skip(struct input *input, size_t count)
{
    input->start += count;
}

bool input_line(struct input *input, struct span *line)
{
    while (!input_line_buffered(input, line)) {
        *line = input_peek(input, 0);
        if (input->ended && !line->length)
            return false;
        if (input->ended) {
            input->start = input->end;
            input->line++;
            input->unterminated = !span_strip_suffix(line, "\r");
            break;
        }
        if (line->length > LIMIT_LINE_MIB * MEBIBYTE) {
            input->line++;
            input_fail(input, "the line is longer than the limit of %d MiB", LIMIT_LINE_MIB);
        }
        /*
         * Each read makes the search for the line end start over, so a long line is extended by
         * half its length at a time.
         */
        input_peek(input, at_most(line->length * 3 / 2, LIMIT_LINE_MIB * MEBIBYTE) + 1);
    }
    return true;
}

static const char no_break_space[] = "\u00a0";

/* Copies a text with spaces in place of its no-break spaces. `into` may be the text itself. */
static struct span copy_with_plain_spaces(struct span text, char *into)
{
    char *end = into;
    for (; text.length; end++) {
        bool is_space = span_starts(text, no_break_space);
        *end = (char)(is_space ? ' ' : text.at[0]);
        text = span_from(text, is_space ? strlen(no_break_space) : 1);
    }
    return span_between(into, end);
}

struct span with_plain_spaces(struct pool *pool, struct span text)
{
    if (!span_find_char(text, no_break_space[0]))
        return text;
    return copy_with_plain_spaces(text, POOL_ARRAY(pool, char, text.length));
}

struct span input_head(struct input *input)
{
    return with_plain_spaces(input->pool, span_head(input_peek(input, INPUT_HEAD), INPUT_HEAD));
}

struct span input_clean(struct input *input, struct span line)
{
    if (span_find_char(line, '\0'))
        input_fail(input, "the line holds a NUL byte, so the file is damaged");
    if (!span_find_char(line, no_break_space[0]))
        return line;
    return copy_with_plain_spaces(line, input->buffer + (line.at - input->buffer));
}

bool input_pasted_line(struct input *input, struct span *line)
{
    if (!input_line(input, line))
        return false;
    *line = input_clean(input, *line);
    return true;
}

static void release(void *resource)
{
    struct input *input = resource;
    if (input->gzip)
        inflateEnd(&input->gzip->zlib);
    if (input->utf16)
        iconv_close(input->utf16->converter);
    if (input->descriptor >= 0)
        close(input->descriptor);
}

/*
 * Starts to decompress an input. Its first block has already been read, to detect gzip, so those
 * bytes move from the buffer to the decompressor.
 */
static void switch_to_gzip(struct input *input)
{
    const int gzip_window_bits = 16 + MAX_WBITS;
    struct gzip *gzip = POOL_NEW(input->pool, struct gzip);
    gzip->zlib.next_in = memcpy(gzip->raw, input->buffer, input->end);
    gzip->zlib.avail_in = (uInt)input->end;
    if (inflateInit2(&gzip->zlib, gzip_window_bits) != Z_OK)
        pool_fail_memory(input->pool);
    input->gzip = gzip;
    input->progress_bytes = 0;
    discard_and_refill(input);
}

static void switch_to_utf16(struct input *input)
{
    struct utf16 *utf16 = POOL_NEW(input->pool, struct utf16);
    utf16->converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)utf16->converter == -1)
        input_fail(input, "cannot convert from UTF-16: %s", strerror(errno));
    input->utf16 = utf16;
    utf16->pending = input->end;
    memcpy(utf16->raw, input->buffer, input->end);
    discard_and_refill(input);
    input_peek(input, INPUT_HEAD);
}

static struct input *input_new(struct pool *parent, const char *path)
{
    struct pool *pool = pool_child(parent);
    struct input *input = POOL_NEW(pool, struct input);
    *input = (struct input){
        .pool = pool, .path = path, .seekable = -1, .descriptor = -1, .stop = UINT64_MAX};
    pool_defer(pool, release, input);
    return input;
}

static void take_descriptor(struct input *input, int descriptor)
{
    if (descriptor < 0)
        input_fail(input, "%s", strerror(errno));
    input->descriptor = descriptor;
}

/* Reads the first block, and detects the compression, the encoding and the line ends from it. */
static struct input *start_reading(struct input *input, int descriptor)
{
    take_descriptor(input, descriptor);
    struct stat status;
    input->is_file =
        !fstat(descriptor, &status) && S_ISREG(status.st_mode) && !lseek(descriptor, 0, SEEK_CUR);
    /* A larger pipe lets the program that writes to it go on while ovdiff parses a block. */
    if (!input->is_file)
        fcntl(descriptor, F_SETPIPE_SZ, 8 * INPUT_HEAD);
    opened_files_note(input->pool, descriptor);
    if (span_starts(input_peek(input, 1), "\x1f\x8b"))
        switch_to_gzip(input);
    else if (input->is_file)
        input->seekable = descriptor;
    struct span head = input_peek(input, 1);
    if (span_starts(head, "\xff\xfe") || span_starts(head, "\xfe\xff"))
        switch_to_utf16(input);
    head = input_peek(input, 1);
    if (span_starts(head, "\ufeff"))
        input_skip(input, strlen("\ufeff"));
    input->newline = !span_find_char(head, '\n') && span_find_char(head, '\r') ? '\r' : '\n';
    return input;
}

struct input *input_open_descriptor(struct pool *parent, int descriptor, const char *path)
{
    struct input *input = input_new(parent, path);
    return start_reading(input, fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

struct input *input_open(struct pool *parent, const char *path)
{
    struct input *input = input_new(parent, path);
    return start_reading(input, open(path, O_RDONLY | O_CLOEXEC));
}

struct input *input_open_in(struct pool *parent, const char *directory, const char *name)
{
    const char *path = path_find(parent, directory, name);
    return path ? input_open(parent, path) : NULL;
}

struct input *input_open_beside(const struct input *input, const char *name)
{
    return input_open_in(input->pool, path_directory_of_file(input->pool, input->path), name);
}

/* The bytes go into a file in memory, so that readers which seek or map need no special case. */
struct input *input_open_bytes(struct pool *parent, struct span bytes, const char *path)
{
    struct input *input = input_new(parent, path);
    take_descriptor(input, memfd_create("ovdiff-input", MFD_CLOEXEC));
    for (size_t done = 0; done < bytes.length;) {
        ssize_t count =
            pwrite(input->descriptor, bytes.at + done, bytes.length - done, (off_t)done);
        if (count < 0)
            pool_fail_memory(parent);
        done += (size_t)count;
    }
    return start_reading(input, input->descriptor);
}

bool input_has_ranges(const struct input *input)
{
    return input->seekable >= 0 && !input->utf16;
}

uint64_t input_offset(const struct input *input)
{
    return input->offset - (input->end - input->start);
}

void input_set_range(struct input *input, uint64_t start, uint64_t end)
{
    input->progress_bytes = input->offset = start;
    input->stop = end;
    discard_and_refill(input);
}

struct input *input_open_range(struct pool *parent, const struct input *whole, uint64_t start,
                               uint64_t end)
{
    struct input *input = input_new(parent, whole->path);
    take_descriptor(input, fcntl(whole->seekable, F_DUPFD_CLOEXEC, 0));
    input->is_file = true;
    input->newline = whole->newline;
    input_set_range(input, start, end);
    return input;
}

void input_close(struct input *input)
{
    pool_free(input->pool);
}

struct span head_take_line(struct span *head)
{
    size_t length = 0;
    while (length < head->length && head->at[length] != '\n' && head->at[length] != '\r')
        length++;
    struct span line = span_head(*head, length);
    *head = span_from(*head, length + 1);
    return line;
}

bool head_has_line(struct span head, bool (*test)(struct span line))
{
    while (head.length)
        if (test(head_take_line(&head)))
            return true;
    return false;
}
