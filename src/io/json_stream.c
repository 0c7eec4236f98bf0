#include "io/json_stream.h"

#include "base/limits.h"

#include <errno.h>

struct json_stream {
    struct input *input;
    json_t *value;
    size_t depth;
};

static void release(void *stream)
{
    json_decref(((struct json_stream *)stream)->value);
}

struct json_stream *json_stream_open(struct input *input)
{
    struct json_stream *stream = POOL_NEW(input->pool, struct json_stream);
    stream->input = input;
    input->line = 1;
    pool_defer(input->pool, release, stream);
    return stream;
}

/* The next character that is not white space, or 0 at the end. */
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
        /* The window can end inside a character. */
        bool reached_end = (size_t)problem->position + 4 >= text.length;
        if (value || !reached_end)
            return value;
        if (text.length < wanted)
            input_fail(input, "the JSON is cut short");
        if (text.length >= LIMIT_JSON_VALUE_MIB * MEBIBYTE)
            input_fail(input, "a JSON value is larger than the limit of %d MiB",
                       LIMIT_JSON_VALUE_MIB);
    }
}

json_t *json_stream_value(struct json_stream *stream)
{
    struct input *input = stream->input;
    json_error_t problem;
    json_decref(stream->value);
    stream->value = NULL;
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

static void walk(struct json_stream *stream, const char brackets[2], json_stream_handler *handler,
                 void *context)
{
    struct input *input = stream->input;
    expect(input, brackets[0]);
    if (accept(input, brackets[1]))
        return;
    if (++stream->depth > LIMIT_NESTING)
        input_fail(input, "the JSON nests deeper than the limit of %d", LIMIT_NESTING);
    struct pool *keys = brackets[0] == '{' ? pool_child(input->pool) : NULL;
    do {
        const char *key = keys ? json_string_value(json_stream_value(stream)) : NULL;
        if (keys && !key)
            input_fail(input, "the JSON is damaged: expected a key");
        if (keys) {
            key = pool_copy(keys, key, strlen(key));
            expect(input, ':');
        }
        handler(stream, key, context);
    } while (accept(input, ','));
    expect(input, brackets[1]);
    pool_free(keys);
    stream->depth--;
}

void json_stream_object(struct json_stream *stream, json_stream_handler *handler, void *context)
{
    walk(stream, "{}", handler, context);
}

void json_stream_array(struct json_stream *stream, json_stream_handler *handler, void *context)
{
    walk(stream, "[]", handler, context);
}

static void skip_member(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    (void)context;
    json_stream_skip(stream);
}

void json_stream_skip(struct json_stream *stream)
{
    char next = peek(stream->input);
    if (next == '{' || next == '[')
        walk(stream, next == '{' ? "{}" : "[]", skip_member, NULL);
    else
        json_stream_value(stream);
}

void json_stream_end(struct json_stream *stream)
{
    peek(stream->input);
    if (input_peek(stream->input, 1).length)
        input_fail(stream->input, "text follows the end of the JSON");
}
