#include "record/perf.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* This prime falls in step with no timer. A faster rate would slow the command measurably. */
#define SAMPLES_A_SECOND "997"

/* The clocks come first: they count seconds, and virtual machines have them too. */
static const char *const events[] = {"cpu-clock", "task-clock", "cycles"};

/* How perf ended, when it would not record. */
struct refusal {
    int status;
    const char *said;
};

/*
 * All of a user's perfs share perf_event_mlock_kb, which by default is 512 KiB and a page for each
 * processor. A buffer is a power of two pages, and one more for its header.
 */
static size_t buffer_pages(size_t at_once)
{
    size_t allowed = 512 * KIBIBYTE / (size_t)sysconf(_SC_PAGESIZE), pages = allowed;
    while (pages > 2 && at_once * (pages + 1) > allowed + 1)
        pages /= 2;
    return pages;
}

string_list perf_arguments(struct pool *pool, const struct perf *perf, const char *path,
                           size_t at_once)
{
    const char *build_ids = perf->maps_build_ids ? "--buildid-mmap" : "--no-buildid-cache";
    const char *const words[] = {
        "perf",
        "record",
        perf->fills_cache ? NULL : build_ids,
        perf->skips_bpf_events ? "--no-bpf-event" : NULL,
        perf->records_stacks ? "-g" : NULL,
        "-e",
        perf->event,
        "-F",
        SAMPLES_A_SECOND,
        "-m",
        pool_printf(pool, "%zu", buffer_pages(at_once)),
        "-o",
        path,
        "--",
    };
    string_list arguments = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i])
            VEC_PUSH(pool, arguments, words[i]);
    return arguments;
}

static const char *errors_of(struct pool *pool, const struct child *child)
{
    return child_read(pool, child->errors, -(off_t)(8 * KIBIBYTE), 8 * KIBIBYTE).at;
}

/* Reads up to `size` bytes, and returns how many it got. */
static size_t read_at(const char *path, off_t offset, void *into, size_t size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    ssize_t count = pread(descriptor, into, size, offset);
    close(descriptor);
    return count < 0 ? 0 : (size_t)count;
}

/* perf writes the size of the data into the header last, and only if it met no error itself. */
static bool was_finished(const char *path)
{
    const off_t data_size_at = 48;
    uint64_t data_size = 0;
    return read_at(path, data_size_at, &data_size, sizeof data_size) == sizeof data_size &&
           data_size;
}

/* Returns the start of perf's message on one line. The rest is advice, or a list of options. */
static const char *reason_of(struct pool *pool, const struct refusal *refusal)
{
    const size_t enough = 240;
    struct span rest = span_of(refusal->said), word;
    struct text reason = {.pool = pool};
    while ((word = span_take_word(&rest)).length && !span_is(word, "Usage:") &&
           reason.bytes.count < enough)
        text_printf(&reason, "%s%.*s", reason.bytes.count ? " " : "", SPAN_ARGS(word));
    return reason.bytes.count ? text_string(&reason)
                              : pool_printf(pool, "it %s", status_text(pool, refusal->status));
}

static bool was_forbidden(const struct refusal *refusal)
{
    static const char *const signs[] = {"perf_event_paranoid", "No permission to enable",
                                        "Operation not permitted"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(refusal->said, signs[i]))
            return true;
    return false;
}

static noreturn void explain_ban(struct pool *pool)
{
    char text[16];
    size_t length = read_at("/proc/sys/kernel/perf_event_paranoid", 0, text, sizeof text);
    struct span level = length ? span_trim((struct span){text, length}) : span_of("unknown");
    const char *by_root = "have root run 'sysctl kernel.perf_event_paranoid=2'";
    if (number_parse(level) > 2 || !length)
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "--record: perf is not permitted, as kernel.perf_event_paranoid is %.*s; %s",
                  SPAN_ARGS(level), by_root);
    pool_fail(pool, OVDIFF_ERROR_INPUT,
              "--record: perf is not permitted, though kernel.perf_event_paranoid is %.*s; start a "
              "container with '--cap-add PERFMON', or for an event that counts the kernel, have "
              "root run 'sysctl kernel.perf_event_paranoid=1'",
              SPAN_ARGS(level));
}

static noreturn void explain_failure(struct pool *pool, const struct refusal *refusal)
{
    /* Debian's and Ubuntu's perf can be a script that looks for the running kernel's own. */
    if (refusal->status == 127 || strstr(refusal->said, "need to install") ||
        strstr(refusal->said, "is not installed"))
        pool_fail(
            pool, OVDIFF_ERROR_INPUT,
            "--record needs perf, which is not installed or not in PATH; install linux-perf "
            "(Debian, conda-forge), linux-tools-$(uname -r) (Ubuntu) or perf (Red Hat, SUSE)");
    if (was_forbidden(refusal))
        explain_ban(pool);
    pool_fail(pool, OVDIFF_ERROR_INPUT, "--record: perf cannot record: %s",
              reason_of(pool, refusal));
}

static struct refusal try_recording(struct pool *pool, const struct perf *perf, const char *path,
                                    struct watcher watcher)
{
    struct child *child =
        child_start(pool, &(struct launch){.wrapper = perf_arguments(pool, perf, path, 1),
                                           .command = ":",
                                           .watcher = watcher});
    child_await_gate(child);
    struct refusal refusal = {.status = child_finish(child)};
    refusal.said = errors_of(pool, child);
    pool_free(child->pool);
    unlink(path);
    return refusal;
}

/* Turns off an option that an older perf or kernel has refused, and tells whether there was one. */
static bool drop_new_option(struct perf *perf, const struct refusal *refusal)
{
    if (perf->skips_bpf_events && strstr(refusal->said, "unknown option `no-bpf-event'")) {
        perf->skips_bpf_events = false;
        return true;
    }
    bool was_set = perf->maps_build_ids;
    perf->maps_build_ids = false;
    return was_set;
}

struct perf perf_probe(struct pool *pool, const ovdiff_options *options, const char *path,
                       struct watcher watcher)
{
    struct refusal first = {0};
    for (size_t i = 0; i < (options->event ? 1 : COUNT_OF(events)); i++) {
        struct perf perf = {.event = options->event ? options->event : events[i],
                            .records_stacks = options->keeps_paths,
                            .fills_cache = options->keep,
                            .maps_build_ids = true,
                            .skips_bpf_events = true};
        struct refusal refusal;
        do
            refusal = try_recording(pool, &perf, path, watcher);
        while (refusal.status && drop_new_option(&perf, &refusal));
        if (!refusal.status)
            return perf;
        first = i ? first : refusal;
    }
    explain_failure(pool, &first);
}

void perf_finish(struct child *child, const char *path)
{
    struct pool *pool = child->pool;
    int status = child_finish(child);
    if (!child->lost_gate && (!status || was_finished(path)))
        return;
    if (!child->gate)
        explain_failure(pool, &(struct refusal){status, errors_of(pool, child)});
    pool_fail(pool, OVDIFF_ERROR_INPUT,
              "--record: perf %s before it finished %s; is there room for it?",
              status_text(pool, status), path);
}
