#include "io/json_stream.h"

#include "base/limits.h"
#include "base/text.h"

#include <errno.h>

struct json_stream {
    struct input *input;
    json_t *value;
    struct text key;
    /* The stream stands before a value, not before a comma or a closing bracket. */
    bool expects_value;
};

static void release(void *stream)
{
    json_decref(((struct json_stream *)stream)->value);
}

struct json_stream *json_stream_open(struct input *input)
{
    struct json_stream *stream = POOL_NEW(input->pool, struct json_stream);
    *stream = (struct json_stream){.input = input, .key.pool = input->pool, .expects_value = true};
    input->line = 1;
    pool_defer(input->pool, release, stream);
    return stream;
}

/* Returns the next character that is not white space, or 0 at the end. */
static char peek(struct input *input)
{
    char next;
    for (; is_blank(next = span_first(input_peek(input, 1))); input_skip(input, 1))
        input->line += next == '\n';
    return next;
}

static bool accept(struct input *input, char wanted)
{
    bool found = peek(input) == wanted;
    input_skip(input, found);
    return found;
}

static void expect(struct input *input, char wanted)
{
    if (!peek(input))
        input_fail(input, "the JSON is cut short");
    if (!accept(input, wanted))
        input_fail(input, "the JSON is damaged: expected '%c'", wanted);
}

static void check_size(const struct input *input, size_t length)
{
    if (length >= LIMIT_JSON_VALUE_MIB * MEBIBYTE)
        input_fail(input, "a JSON value is larger than the limit of %d MiB", LIMIT_JSON_VALUE_MIB);
}

static json_t *parse(struct input *input, json_error_t *problem)
{
    for (size_t wanted = INPUT_HEAD / 2;; wanted *= 4) {
        struct span text = span_head(input_peek(input, wanted), 4 * wanted);
        errno = 0;
        json_t *value =
            json_loadb(text.at, text.length,
                       JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, problem);
        if (errno == ENOMEM || (!value && !problem->text[0])) {
            json_decref(value);
            pool_fail_memory(input->pool);
        }
        /* An error in the last 4 bytes may only mean that the buffer ends within a character. */
        bool reached_end = (size_t)problem->position + 4 >= text.length;
        if (value || !reached_end)
            return value;
        if (text.length < wanted)
            input_fail(input, "the JSON is cut short");
        check_size(input, text.length);
    }
}

json_t *json_stream_value(struct json_stream *stream)
{
    struct input *input = stream->input;
    json_error_t problem;
    json_decref(stream->value);
    stream->value = NULL;
    stream->expects_value = false;
    peek(input);
    if (!(stream->value = parse(input, &problem))) {
        input->line += problem.line > 0 ? (size_t)problem.line - 1 : 0;
        input_fail(input, "the JSON is damaged: %s", problem.text);
    }
    struct span taken = span_head(input_peek(input, 0), (size_t)problem.position);
    input_skip(input, taken.length);
    for (const char *end; (end = span_find_char(taken, '\n')); input->line++)
        taken = span_between(end + 1, span_end(taken));
    return stream->value;
}

/* Returns the length of the quoted string that starts the text, or 0 if it is not closed. */
static size_t string_length(struct span text)
{
    for (size_t at = 1; at < text.length; at += 1 + (text.at[at] == '\\'))
        if (text.at[at] == '"')
            return at + 1;
    return 0;
}

/* Reads an object's key. A plain word bypasses jansson, whose set-up costs more than the key. */
static struct span take_key(struct json_stream *stream)
{
    struct input *input = stream->input;
    if (peek(input) == '"') {
        struct span text = input_peek(input, 1), rest = span_from(text, 1);
        size_t length = span_strip_leading(&rest, is_word);
        if (span_first(rest) == '"') {
            input_skip(input, length + 2);
            return (struct span){text.at + 1, length};
        }
    }
    const char *key = json_string_value(json_stream_value(stream));
    if (!key)
        input_fail(input, "the JSON is damaged: expected a key");
    return span_of(key);
}

/* Steps past an opening bracket or a comma. Returns false at the closing bracket. */
static bool has_next(struct json_stream *stream, char opening, char closing)
{
    struct input *input = stream->input;
    if (stream->expects_value) {
        expect(input, opening);
        stream->expects_value = !accept(input, closing);
    } else if (accept(input, ',')) {
        if (peek(input) == closing)
            input_fail(input, "the JSON is damaged: a comma comes before '%c'", closing);
        stream->expects_value = true;
    } else {
        expect(input, closing);
    }
    return stream->expects_value;
}

bool json_stream_item(struct json_stream *stream)
{
    return has_next(stream, '[', ']');
}

static void skip_string(struct input *input)
{
    size_t length;
    for (size_t wanted = 1; !(length = string_length(input_peek(input, wanted)));) {
        size_t buffered = input_peek(input, 0).length;
        if (buffered < wanted)
            input_fail(input, "the JSON is cut short");
        check_size(input, buffered);
        wanted = 2 * buffered;
    }
    input_skip(input, length);
}

/* Tells whether a character is not a quote, a comma, a bracket or a line end. */
static bool is_plain(char c)
{
    return !(c == '"' || c == ',' || c == '\n' || c == '[' || c == ']' || c == '{' || c == '}');
}

/* Most of a saved result is skipped, so skipping only counts brackets and does not call jansson. */
static void skip_value(struct json_stream *stream)
{
    struct input *input = stream->input;
    stream->expects_value = false;
    if (peek(input) && !is_plain(peek(input)) && !strchr("\"[{", peek(input)))
        input_fail(input, "the JSON is damaged: expected a value");
    for (size_t depth = 0;;) {
        struct span text = input_peek(input, 1);
        if (!text.length)
            input_fail(input, "the JSON is cut short");
        input_skip(input, span_strip_leading(&text, is_plain));
        char next = span_first(text);
        bool closes = next == ']' || next == '}', opens = next == '[' || next == '{';
        if (!depth && (closes || next == ',' || next == '\n'))
            return;
        if (next == '"')
            skip_string(input);
        else
            input_skip(input, text.length > 0);
        input->line += next == '\n';
        depth = depth + opens - closes;
        if (depth > LIMIT_NESTING)
            input_fail(input, "the JSON nests deeper than the limit of %d", LIMIT_NESTING);
        if (!depth && (closes || next == '"'))
            return;
    }
}

bool json_stream_key(struct json_stream *stream, const char **key)
{
    if (*key && stream->expects_value)
        skip_value(stream);
    if (!has_next(stream, '{', '}'))
        return false;
    stream->key.bytes.count = 0;
    text_append(&stream->key, take_key(stream));
    *key = text_string(&stream->key);
    expect(stream->input, ':');
    stream->expects_value = true;
    return true;
}

void json_stream_end(struct json_stream *stream)
{
    peek(stream->input);
    if (input_peek(stream->input, 1).length)
        input_fail(stream->input, "text follows the end of the JSON");
}
