#include "io/input.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "io/opened_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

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

static size_t read_raw(struct input *input, char *into, size_t size)
{
    size_t count = byte_stream_read(input, into, size);
    input->bytes += count;
    if (input->progress)
        input->progress(input->path, input->bytes, input->progress_context);
    return count;
}

static size_t read_utf16(struct input *input, char *into, size_t size)
{
    struct utf16 *utf16 = input->utf16;
    if (utf16->pending < INPUT_HEAD)
        utf16->pending += read_raw(input, utf16->raw + utf16->pending, INPUT_HEAD);
    char *raw = utf16->raw;
    size_t room = size;
    iconv(utf16->converter, &raw, &utf16->pending, &into, &room);
    if (room == size && utf16->pending)
        input_fail(input, "the UTF-16 text is cut short or damaged");
    memmove(utf16->raw, raw, utf16->pending);
    return size - room;
}

/* Reads in steps small enough to stay in the processor's cache. */
static void refill(struct input *input)
{
    size_t unread = input->end - input->start;
    if (input->start)
        memmove(input->buffer, input->buffer + input->start, unread);
    input->start = 0;
    input->end = unread;
    if (unread + INPUT_HEAD > input->capacity) {
        input->capacity = unread + unread / 2 + INPUT_HEAD;
        input->buffer = pool_resize(input->pool, input->buffer, input->capacity, 1);
    }
    size_t count =
        (input->utf16 ? read_utf16 : read_raw)(input, input->buffer + unread, INPUT_HEAD);
    input->end += count;
    input->ended = input->utf16 ? !count : count < INPUT_HEAD;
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

bool input_line_refilling(struct input *input, struct span *line)
{
    for (size_t searched = input->end - input->start; !input->ended;) {
        if (searched > LIMIT_LINE_MIB * MEBIBYTE) {
            input->line++;
            input_fail(input, "the line is longer than the limit of %d MiB", LIMIT_LINE_MIB);
        }
        refill(input);
        if (memchr(input->buffer + searched, input->newline, input->end - searched))
            return input_line_buffered(input, line);
        searched = input->end;
    }
    *line = input_peek(input, 0);
    if (!line->length)
        return false;
    input->start = input->end;
    input->line++;
    input->unterminated = !span_strip_suffix(line, "\r");
    return true;
}

static const char no_break_space[] = "\u00a0";

struct span with_plain_spaces(struct span text, char *into)
{
    char *end = into;
    for (; text.length; end++) {
        bool is_space = span_starts(text, no_break_space);
        *end = (char)(is_space ? ' ' : text.at[0]);
        text = span_from(text, is_space ? strlen(no_break_space) : 1);
    }
    return span_between(into, end);
}

struct span input_head(struct input *input)
{
    struct span head = span_head(input_peek(input, INPUT_HEAD), INPUT_HEAD);
    if (!span_find_char(head, no_break_space[0]))
        return head;
    return with_plain_spaces(head, pool_resize(input->pool, NULL, head.length, 1));
}

struct span input_clean(struct input *input, struct span line)
{
    if (span_find_char(line, '\0'))
        input_fail(input, "the line holds a NUL byte, so the file is damaged");
    if (!span_find_char(line, no_break_space[0]))
        return line;
    return with_plain_spaces(line, input->buffer + (line.at - input->buffer));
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
    byte_stream_close(&input->stream);
    if (input->utf16)
        iconv_close(input->utf16->converter);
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
    input->end = 0;
    input->ended = false;
}

static struct input *input_new(struct pool *parent, const char *path)
{
    struct pool *pool = pool_child(parent);
    struct input *input = POOL_NEW(pool, struct input);
    *input = (struct input){
        .pool = pool, .path = path, .newline = '\n', .seekable = -1, .stream.descriptor = -1};
    pool_defer(pool, release, input);
    return input;
}

static struct input *start_reading(struct input *input, int descriptor)
{
    if (descriptor < 0)
        input_fail(input, "%s", strerror(errno));
    byte_stream_open(&input->stream, descriptor);
    opened_files_note(input->pool, descriptor);
    struct span head = input_peek(input, 1);
    if (input->stream.is_file && !input->stream.packed)
        input->seekable = descriptor;
    if (span_starts(head, "\xff\xfe") || span_starts(head, "\xfe\xff")) {
        switch_to_utf16(input);
        head = input_peek(input, INPUT_HEAD);
    }
    if (span_starts(head, "\ufeff"))
        input_skip(input, strlen("\ufeff"));
    if (!span_find_char(head, '\n') && span_find_char(head, '\r'))
        input->newline = '\r';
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

/* The copy is a file in memory, so that readers which seek or map need no second way. */
struct input *input_open_bytes(struct pool *parent, struct span bytes, const char *path)
{
    struct input *input = input_new(parent, path);
    int descriptor = memfd_create("ovdiff-input", MFD_CLOEXEC);
    for (size_t copied = 0; descriptor >= 0 && copied < bytes.length;) {
        ssize_t count = pwrite(descriptor, bytes.at + copied, bytes.length - copied, (off_t)copied);
        if (count < 0) {
            close(descriptor);
            pool_fail_memory(parent);
        }
        copied += (size_t)count;
    }
    return start_reading(input, descriptor);
}

bool input_has_ranges(const struct input *input)
{
    return input->seekable >= 0 && !input->utf16;
}

uint64_t input_offset(const struct input *input)
{
    return input->stream.offset - (input->end - input->start);
}

void input_set_range(struct input *input, uint64_t start, uint64_t end)
{
    input->bytes = input->stream.offset = start;
    input->stream.stop = end;
    input->start = input->end = 0;
    input->ended = false;
    refill(input);
}

struct input *input_open_range(struct pool *parent, const struct input *whole, uint64_t start,
                               uint64_t end)
{
    struct input *input = input_new(parent, whole->path);
    input->seekable = fcntl(whole->seekable, F_DUPFD_CLOEXEC, 0);
    if (input->seekable < 0)
        input_fail(input, "%s", strerror(errno));
    input->stream =
        (struct byte_stream){.descriptor = input->seekable, .is_file = true, .started = true};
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
