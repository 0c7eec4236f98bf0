#include "write/json_writer.h"

#include "base/limits.h"
#include "base/threads.h"

#include <jansson.h>

enum {
    FULL_BUFFER = 64 * KIBIBYTE,
    LONGEST_ESCAPE = sizeof "\\u0000" - 1,
    BATCH_ITEMS = 512,
    LONG_ARRAY = 2048
};

/* Returns the end of the buffer, with room for `length` more bytes. */
static char *reserve(struct json *json, size_t length)
{
    VEC_RESERVE(json->out->pool, json->buffer, json->buffer.count + length);
    return json->buffer.at + json->buffer.count;
}

static void append(struct json *json, struct span text)
{
    if (text.length)
        memcpy(reserve(json, text.length), text.at, text.length);
    json->buffer.count += text.length;
}

static void write_out(const struct json *json, struct span text)
{
    while (json->in_script && span_find_char(text, '<')) {
        output_write(json->out, span_take(&text, '<'));
        output_text(json->out, "\\u003c");
    }
    output_write(json->out, text);
}

static void flush(struct json *json)
{
    write_out(json, (struct span){json->buffer.at, json->buffer.count});
    json->buffer.count = 0;
}

/* Appends the value's text, for which the caller has reserved room, and frees the value. */
static void encode(struct json *json, json_t *value)
{
    /* The output is ASCII alone, so that no name can act on a terminal. */
    size_t length = json_dumpb(value, json->buffer.at + json->buffer.count,
                               json->buffer.capacity - json->buffer.count,
                               JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!length)
        pool_fail_memory(json->out->pool);
    json->buffer.count += length;
}

/* The model holds only valid UTF-8, so jansson need not check it. */
static void append_string(struct json *json, const char *text)
{
    reserve(json, LONGEST_ESCAPE * strlen(text) + 2);
    encode(json, json_string_nocheck(text));
}

static void start_value(struct json *json, const char *key)
{
    if (json->needs_comma)
        append(json, span_of(","));
    append(json, json->line_break);
    json->needs_comma = true;
    json->line_break = NO_SPAN;
    if (!key)
        return;
    /* Nearly all keys are the format's own words, which need no encoding. */
    if (span_all(span_of(key), is_word)) {
        append(json, span_of("\""));
        append(json, span_of(key));
        append(json, span_of("\":"));
    } else {
        append_string(json, key);
        append(json, span_of(":"));
    }
}

void json_new_line(struct json *json, size_t indent)
{
    json->line_break = span_head(span_of("\n    "), 1 + indent);
}

void json_open(struct json *json, const char *key, char bracket)
{
    VEC_PUSH(json->out->pool, json->open,
             (struct json_container){json->buffer.count, bracket == '{' ? '}' : ']', false});
    start_value(json, key);
    append(json, (struct span){&bracket, 1});
    json->needs_comma = false;
}

void json_open_optional(struct json *json, const char *key, char bracket)
{
    json_open(json, key, bracket);
    VEC_LAST(json->open).is_optional = true;
}

void json_close(struct json *json)
{
    struct json_container container = json->open.at[--json->open.count];
    if (container.is_optional && !json->needs_comma) {
        json->needs_comma = json->buffer.at[container.start] == ',';
        json->buffer.count = container.start;
        return;
    }
    append(json, json->line_break);
    append(json, (struct span){&container.closing_bracket, 1});
    json->line_break = NO_SPAN;
    json->needs_comma = json->open.count > 0;
    if (!json->open.count || (json->out->stream && json->buffer.count > FULL_BUFFER))
        flush(json);
}

void json_text(struct json *json, const char *key, const char *text)
{
    start_value(json, key);
    if (text)
        append_string(json, text);
    else
        append(json, span_of("null"));
}

void json_number(struct json *json, const char *key, double number)
{
    start_value(json, key);
    reserve(json, NUMBER_TEXT_SIZE);
    if (fabs(number) < 9e18 && number == trunc(number))
        encode(json, json_integer((json_int_t)number));
    else
        encode(json, isfinite(number) ? json_real(number) : json_null());
}

void json_bool(struct json *json, const char *key, bool value)
{
    start_value(json, key);
    append(json, span_of(value ? "true" : "false"));
}

void json_texts(struct json *json, const char *key, const string_list *texts)
{
    json_open(json, key, '[');
    VEC_EACH (text, *texts)
        json_text(json, NULL, *text);
    json_close(json);
}

void json_optional_text(struct json *json, const char *key, const char *text)
{
    if (text)
        json_text(json, key, text);
}

void json_optional_number(struct json *json, const char *key, double number)
{
    if (isfinite(number))
        json_number(json, key, number);
}

void json_flag(struct json *json, const char *key, bool is_set)
{
    if (is_set)
        json_bool(json, key, true);
}

void json_figure(struct json *json, const char *key, double number)
{
    if (!isfinite(number))
        return;
    start_value(json, key);
    size_t length = number_format(reserve(json, NUMBER_TEXT_SIZE), number);
    json->buffer.count += length;
}

/* A batch is a range of an array's items, which one thread formats in a pool of its own. */
struct batch {
    json_items_writer *write;
    const void *context;
    size_t first, end;
    struct pool *pool; /* The pool is NULL if the thread ran out of memory. */
    struct span text;
};

static void format_batch(struct pool *pool, void *context)
{
    struct batch *batch = context;
    struct json json = {.out = &(struct output){.pool = pool}, .needs_comma = batch->first > 0};
    /*
     * The batch's text must stay in the buffer, which json_close would flush if no container were
     * left open. So an open container stands in for the array.
     */
    VEC_EXTEND(pool, json.open, 1);
    batch->write(&json, batch->first, batch->end, batch->context);
    batch->text = (struct span){json.buffer.at, json.buffer.count};
}

static void run_batch(void *batch)
{
    ((struct batch *)batch)->pool = pool_build(format_batch, batch, NULL);
}

void json_items(struct json *json, size_t count, json_items_writer *write, const void *context)
{
    /*
     * An array of few items is written directly, without threads. A thread holds its whole batch of
     * items in memory, and even a few items can be very large, such as rows with a thousand runs
     * each.
     */
    if (count <= LONG_ARRAY) {
        write(json, 0, count, context);
        return;
    }
    for (size_t next = 0; next < count;) {
        struct pool *pool = pool_child(json->out->pool);
        struct batch batches[MOST_THREADS];
        size_t used = 0;
        for (size_t threads = threads_available(); used < threads && next < count; used++) {
            size_t end = at_most(next + BATCH_ITEMS, count);
            batches[used] =
                (struct batch){.write = write, .context = context, .first = next, .end = end};
            next = end;
        }
        threads_run(run_batch, batches, used, sizeof *batches);
        for (size_t i = 0; i < used; i++)
            if (batches[i].pool)
                pool_adopt(pool, batches[i].pool);
        flush(json);
        for (size_t i = 0; i < used; i++) {
            if (!batches[i].pool)
                pool_fail_memory(pool);
            write_out(json, batches[i].text);
        }
        json->needs_comma = true;
        pool_free(pool);
    }
}
