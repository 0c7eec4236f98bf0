/* Splits the data of perf.data into records, and unpacks those that perf record -z compressed. */
#include "base/limits.h"
#include "read/recording/recording.h"

#include <sys/stat.h>
#include <zstd.h>

/* The buffer holds several of the largest records, and still fits in the processor's cache. */
#define BUFFER_SIZE (256 * KIBIBYTE)

/* Bytes arrive in pieces, and a piece may end in the middle of a record. */
struct stream {
    char *buffer;
    size_t length;
    uint64_t to_skip; /* This much is left of a payload that follows its record. */
};

struct walk {
    struct recording *recording;
    record_visitor *visit;
    void *context;
    struct pool *pool;
    struct stream stored, unpacked;
    ZSTD_DCtx *zstd;
    uint64_t bytes_read;
};

static void release(void *resource)
{
    ZSTD_freeDCtx(((struct walk *)resource)->zstd);
}

static void unpack(struct walk *walk, const struct record *record);

static uint64_t payload_after(const struct record *record)
{
    struct fields fields = {record->body, false};
    if (record->type == RECORD_HARDWARE_TRACE)
        return fields_u64(&fields);
    return record->type == RECORD_TRACING_DATA ? fields_u32(&fields) : 0;
}

/* Visits the whole records in the buffer, and keeps the rest. */
static void drain(struct walk *walk, struct stream *stream)
{
    struct span rest = {stream->buffer, stream->length};
    for (struct perf_event_header header;;) {
        size_t skipped = stream->to_skip < rest.length ? stream->to_skip : rest.length;
        rest = span_from(rest, skipped);
        stream->to_skip -= skipped;
        if (rest.length < sizeof header)
            break;
        memcpy(&header, rest.at, sizeof header);
        bool is_packed =
            header.type == RECORD_COMPRESSED || header.type == RECORD_COMPRESSED_PADDED;
        if (header.size < sizeof header || !header.type || header.type > UINT8_MAX ||
            (is_packed && stream == &walk->unpacked))
            input_fail(walk->recording->input, "the recording is damaged: a record makes no sense");
        if (rest.length < header.size)
            break;
        struct record record = {
            header.type, header.misc, {rest.at + sizeof header, header.size - sizeof header}};
        if (is_packed)
            unpack(walk, &record);
        else
            walk->visit(walk->context, &record);
        stream->to_skip = payload_after(&record);
        rest = span_from(rest, header.size);
    }
    memmove(stream->buffer, rest.at, stream->length = rest.length);
}

/* The compressed records of one file continue one zstd stream. */
static void unpack(struct walk *walk, const struct record *record)
{
    struct stream *stream = &walk->unpacked;
    struct fields fields = {record->body, false};
    struct span packed = record->type == RECORD_COMPRESSED
                             ? record->body
                             : fields_take(&fields, fields_u64(&fields), 1);
    recording_check(walk->recording, &fields, "a compressed record");
    if (!walk->zstd) {
        stream->buffer = pool_resize(walk->pool, NULL, BUFFER_SIZE, 1);
        if (!(walk->zstd = ZSTD_createDCtx()))
            pool_fail_memory(walk->pool);
    }
    ZSTD_inBuffer from = {packed.at, packed.length, 0};
    for (bool filled = true; filled || from.pos < from.size;) {
        ZSTD_outBuffer into = {stream->buffer, BUFFER_SIZE, stream->length};
        size_t status = ZSTD_decompressStream(walk->zstd, &into, &from);
        if (ZSTD_isError(status))
            input_fail(walk->recording->input, "a compressed record cannot be unpacked: %s",
                       ZSTD_getErrorName(status));
        filled = into.pos == into.size;
        stream->length = into.pos;
        drain(walk, stream);
    }
}

static void walk_file(struct walk *walk, int descriptor, uint64_t offset, uint64_t size)
{
    const struct input *input = walk->recording->input;
    struct stream *stream = &walk->stored;
    if (walk->zstd)
        ZSTD_DCtx_reset(walk->zstd, ZSTD_reset_session_only);
    while (size) {
        size_t count = BUFFER_SIZE - stream->length < size ? BUFFER_SIZE - stream->length : size;
        recording_read_bytes(walk->recording, descriptor, offset, stream->buffer + stream->length,
                             count);
        stream->length += count;
        offset += count;
        size -= count;
        drain(walk, stream);
        if (input->progress)
            input->progress(input->path, walk->bytes_read += count, input->progress_context);
    }
    if (stream->length || stream->to_skip || walk->unpacked.length)
        recording_fail_truncated(walk->recording);
}

void recording_each_record(struct recording *recording, record_visitor *visit, void *context)
{
    struct pool *pool = pool_child(recording->pool);
    struct walk *walk = POOL_NEW(pool, struct walk);
    *walk = (struct walk){.recording = recording, .visit = visit, .context = context, .pool = pool};
    pool_defer(pool, release, walk);
    walk->stored.buffer = pool_resize(pool, NULL, BUFFER_SIZE, 1);
    walk_file(walk, recording->descriptor, recording->data_offset, recording->data_size);
    VEC_EACH (path, recording->thread_files) {
        struct input *file = input_open(pool, *path);
        struct stat status;
        if (fstat(file->seekable, &status))
            input_fail(file, "it is not a file as perf record --threads writes them");
        walk_file(walk, file->seekable, 0, (uint64_t)status.st_size);
        input_close(file);
    }
    pool_free(pool);
}
