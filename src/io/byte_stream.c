#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    GZIP_ONLY = 16 + MAX_WBITS
};

void byte_stream_open(struct byte_stream *stream, int descriptor)
{
    struct stat status;
    *stream = (struct byte_stream){.descriptor = descriptor, .stop = UINT64_MAX};
    stream->is_file =
        !fstat(descriptor, &status) && S_ISREG(status.st_mode) && !lseek(descriptor, 0, SEEK_CUR);
    stream->is_roomy_pipe = !stream->is_file && fcntl(descriptor, F_SETPIPE_SZ, 8 * INPUT_HEAD) > 0;
}

void byte_stream_close(struct byte_stream *stream)
{
    if (stream->packed)
        inflateEnd(&stream->zlib);
    if (stream->descriptor >= 0)
        close(stream->descriptor);
}

/* A reader that blocks is woken for each of the writer's small writes, which slows both down. */
static void await_batch(int pipe)
{
    struct pollfd hangup = {.fd = pipe};
    for (int ready;
         !ioctl(pipe, FIONREAD, &ready) && (size_t)ready < INPUT_HEAD && !poll(&hangup, 1, 1);)
        ;
}

static size_t read_descriptor(struct input *input, char *into, size_t size)
{
    struct byte_stream *stream = &input->stream;
    if (stream->is_roomy_pipe)
        await_batch(stream->descriptor);
    if (size > stream->stop - stream->offset)
        size = stream->stop - stream->offset;
    size_t done = 0;
    while (done < size) {
        ssize_t count = stream->is_file ? pread(stream->descriptor, into + done, size - done,
                                                (off_t)(stream->offset + done))
                                        : read(stream->descriptor, into + done, size - done);
        if (count < 0 && errno != EINTR)
            input_fail(input, "%s", strerror(errno));
        if (!count)
            stream->stop = stream->offset + (size = done);
        done += count > 0 ? (size_t)count : 0;
    }
    stream->offset += done;
    return done;
}

static bool has_packed_bytes(struct input *input)
{
    struct byte_stream *stream = &input->stream;
    if (!stream->zlib.avail_in) {
        stream->zlib.next_in = stream->packed;
        stream->zlib.avail_in = (uInt)read_descriptor(input, (char *)stream->packed, INPUT_HEAD);
    }
    return stream->zlib.avail_in;
}

/* zlib's gzread would take junk after a member for the end, and drop the rest in silence. */
static size_t unpack(struct input *input, char *into, size_t size)
{
    struct byte_stream *stream = &input->stream;
    z_stream *zlib = &stream->zlib;
    zlib->next_out = (unsigned char *)into;
    zlib->avail_out = (uInt)size;
    while (zlib->avail_out && (has_packed_bytes(input) || stream->in_member)) {
        /* gzip allows zeros as padding. */
        if (!stream->in_member && !*zlib->next_in) {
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
        stream->in_member = status == Z_OK;
        if (!stream->in_member)
            inflateReset(zlib);
    }
    return size - zlib->avail_out;
}

size_t byte_stream_read(struct input *input, char *into, size_t size)
{
    struct byte_stream *stream = &input->stream;
    if (stream->packed)
        return unpack(input, into, size);
    size_t count = read_descriptor(input, into, size);
    bool is_gzip = !stream->started && span_starts((struct span){into, count}, "\x1f\x8b");
    stream->started = true;
    if (!is_gzip)
        return count;
    unsigned char *packed = memcpy(pool_resize(input->pool, NULL, INPUT_HEAD, 1), into, count);
    stream->zlib = (z_stream){.next_in = packed, .avail_in = (uInt)count};
    if (inflateInit2(&stream->zlib, GZIP_ONLY) != Z_OK)
        pool_fail_memory(input->pool);
    stream->packed = packed;
    return unpack(input, into, size);
}
