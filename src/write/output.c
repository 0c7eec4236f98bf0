#include "write/output.h"

#include "base/text.h"
#include "base/threads.h"

#include <errno.h>

void output_check(struct output *out, bool succeeded)
{
    if (!succeeded)
        pool_fail(out->pool, errno == EPIPE ? OVDIFF_ERROR_CLOSED_PIPE : OVDIFF_ERROR_OUTPUT,
                  "%s: cannot write: %s", out->name, strerror(errno));
}

void output_write(struct output *out, struct span text)
{
    out->written += text.length;
    if (out->stream)
        output_check(out, fwrite_unlocked(text.at, 1, text.length, out->stream) == text.length);
}

void output_text(struct output *out, const char *text)
{
    output_write(out, span_of(text));
}

void output_printf(struct output *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int written = out->stream ? vfprintf(out->stream, format, arguments)
                              : vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    output_check(out, written >= 0);
    out->written += (size_t)written;
}

void output_number(struct output *out, double value)
{
    char text[NUMBER_TEXT_SIZE];
    output_write(out, (struct span){text, number_format(text, value)});
}

void output_escaped(struct output *out, const char *text, escape_table escapes)
{
    const char *start = text = text_printable(out->pool, text);
    for (; *text; text++) {
        unsigned char code = (unsigned char)*text;
        if (code < 128 && escapes[code]) {
            output_write(out, span_between(start, text));
            output_text(out, escapes[code]);
            start = text + 1;
        }
    }
    output_text(out, start);
}

enum {
    BATCH_ITEMS = 2048
};

/* Some items of a list, which one thread writes to memory. */
struct batch {
    struct output out;
    items_writer *write;
    const void *context;
    size_t first, end;
    char *bytes;
    size_t length;
    bool is_written;
};

static void write_batch(struct pool *pool, void *context)
{
    struct batch *batch = context;
    batch->out.pool = pool;
    rewind(batch->out.stream);
    batch->write(&batch->out, batch->first, batch->end, batch->context);
    output_check(&batch->out, !fflush(batch->out.stream));
}

static void run_batch(void *batch)
{
    ((struct batch *)batch)->is_written = pool_run(write_batch, batch, NULL);
}

static void release_batch(void *resource)
{
    struct batch *batch = resource;
    if (batch->out.stream)
        fclose(batch->out.stream);
    free(batch->bytes);
}

void output_items(struct output *out, size_t count, items_writer *write, const void *context)
{
    if (count <= BATCH_ITEMS) {
        write(out, 0, count, context);
        return;
    }
    struct pool *pool = pool_child(out->pool);
    size_t threads = threads_available();
    struct batch *batches = POOL_ARRAY(pool, struct batch, threads);
    for (struct batch *batch = batches; batch < batches + threads; batch++) {
        pool_defer(pool, release_batch, batch);
        *batch = (struct batch){.out = *out, .write = write, .context = context};
        if (!(batch->out.stream = open_memstream(&batch->bytes, &batch->length)))
            pool_fail_memory(pool);
    }
    for (size_t next = 0, used; next < count;) {
        for (used = 0; used < threads && next < count; used++) {
            batches[used].first = next;
            batches[used].end = next = next + BATCH_ITEMS < count ? next + BATCH_ITEMS : count;
        }
        threads_run(run_batch, batches, used, sizeof *batches);
        for (const struct batch *batch = batches; batch < batches + used; batch++) {
            /* Writing to memory can fail for no other reason. */
            if (!batch->is_written)
                pool_fail_memory(pool);
            output_write(out, (struct span){batch->bytes, batch->length});
        }
    }
    pool_free(pool);
}
