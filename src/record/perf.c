/* Finds out how to call perf record on this machine, and explains why perf has failed. */
#include "base/limits.h"
#include "base/text.h"
#include "record/session.h"

#include <unistd.h>

/* A prime rate falls in step with no timer. A faster one would slow the command measurably. */
#define SAMPLES_A_SECOND "997"

/*
 * Returns the size of each perf's buffer, so that `at_once` of them fit in perf_event_mlock_kb. All
 * of a user's perfs share that limit, which by default is 512 KiB and a page for each processor. A
 * buffer is a power of two pages, and one more for its header.
 */
static size_t buffer_pages(size_t at_once)
{
    size_t allowed = 512 * KIBIBYTE / (size_t)sysconf(_SC_PAGESIZE), pages = allowed;
    while (pages > 2 && at_once * (pages + 1) > allowed + 1)
        pages /= 2;
    return pages;
}

string_list perf_arguments(struct pool *pool, const struct session *session, const char *path,
                           size_t at_once)
{
    const struct perf_settings *perf = &session->perf;
    const char *no_cache = perf->has_buildid_mmap ? "--buildid-mmap" : "--no-buildid-cache";
    const char *const words[] = {
        "perf",
        "record",
        /* Under --keep, perf copies the programs to ~/.debug, so that names outlive a rebuild. */
        session->options.keep ? NULL : no_cache,
        perf->has_no_bpf_event ? "--no-bpf-event" : NULL,
        session->options.keeps_paths ? "-g" : NULL,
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

static const char *errors_of(const struct child *child)
{
    return file_read(child->pool, child->errors, -(off_t)(8 * KIBIBYTE), 8 * KIBIBYTE).at;
}

static noreturn void explain_permissions(struct pool *pool)
{
    char text[16] = "";
    int setting = file_open(pool, "/proc/sys/kernel/perf_event_paranoid");
    bool is_readable = setting >= 0 && read(setting, text, sizeof text - 1) > 0;
    struct span level = span_trim(span_of(is_readable ? text : "unknown"));
    if (!is_readable || number_parse(level) > 2)
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "--record: perf is not permitted, as kernel.perf_event_paranoid is %.*s; have "
                  "root run 'sysctl kernel.perf_event_paranoid=2'",
                  SPAN_ARGS(level));
    pool_fail(pool, OVDIFF_ERROR_INPUT,
              "--record: perf is not permitted, though kernel.perf_event_paranoid is %.*s; start a "
              "container with '--cap-add PERFMON', or for an event that counts the kernel, have "
              "root run 'sysctl kernel.perf_event_paranoid=1'",
              SPAN_ARGS(level));
}

static noreturn void explain_failure(const struct child *child)
{
    struct pool *pool = child->pool;
    const char *errors = errors_of(child);
    /* Debian's and Ubuntu's perf can be a script that looks for the running kernel's own perf. */
    if (child->perf_status == 127 || strstr(errors, "need to install") ||
        strstr(errors, "is not installed"))
        pool_fail(
            pool, OVDIFF_ERROR_INPUT,
            "--record needs perf, which is not installed or not in PATH; install linux-perf "
            "(Debian, conda-forge), linux-tools-$(uname -r) (Ubuntu) or perf (Red Hat, SUSE)");
    if (strstr(errors, "perf_event_paranoid") || strstr(errors, "No permission to enable") ||
        strstr(errors, "Operation not permitted"))
        explain_permissions(pool);
    /* Only the start of perf's message is quoted. The rest is advice, or a list of options. */
    const size_t enough = 240;
    struct span rest = span_of(errors), word;
    struct text reason = {.pool = pool};
    while ((word = span_take_word(&rest)).length && !span_is(word, "Usage:") &&
           reason.bytes.count <= enough)
        text_printf(&reason, " %.*s", SPAN_ARGS(word));
    if (!reason.bytes.count)
        text_printf(&reason, " it %s", status_text(pool, child->perf_status));
    pool_fail(pool, OVDIFF_ERROR_INPUT, "--record: perf cannot record:%s", text_string(&reason));
}

/* Records an empty command. While perf fails, tries again without the options of newer versions. */
static const struct child *try_event(struct pool *pool, struct session *session, const char *event)
{
    const char *path = pool_printf(pool, "%s.0.data", session->builds.at[0].file_stem);
    file_remove_with_pool(pool, path);
    struct perf_settings *perf = &session->perf;
    *perf = (struct perf_settings){event, true, true};
    for (;;) {
        struct launch trial = {.ticker = session->ticker,
                               .perf = perf_arguments(pool, session, path, 1),
                               .command = ":"};
        const struct child *child = child_run(pool, &trial);
        unlink(path);
        if (perf->has_no_bpf_event && strstr(errors_of(child), "unknown option `no-bpf-event'"))
            perf->has_no_bpf_event = false;
        else if (perf->has_buildid_mmap && child->perf_status)
            perf->has_buildid_mmap = false;
        else
            return child;
    }
}

void perf_probe(struct session *session)
{
    struct pool *pool = pool_child(session->pool);
    /*
     * cpu-clock and task-clock are tried before cycles, because they count seconds, and virtual
     * machines have them too.
     */
    const char *wanted = session->options.event;
    const struct child *first = try_event(pool, session, wanted ? wanted : "cpu-clock");
    if (first->perf_status && (wanted || (try_event(pool, session, "task-clock")->perf_status &&
                                          try_event(pool, session, "cycles")->perf_status)))
        explain_failure(first);
    pool_free(pool);
}

/* perf writes the size of the data into the header last, and only if it met no error itself. */
static bool is_complete(struct pool *pool, const char *path)
{
    const off_t data_size_at = 48;
    uint64_t data_size = 0;
    int file = file_open(pool, path);
    return file >= 0 && pread(file, &data_size, sizeof data_size, data_size_at) > 0 && data_size;
}

void perf_finish(struct child *child, const char *path)
{
    child_advance(child, CHILD_GONE);
    if (!child->starter)
        explain_failure(child);
    if (child->lost_starter || (child->perf_status && !is_complete(child->pool, path)))
        pool_fail(child->pool, OVDIFF_ERROR_INPUT,
                  "--record: perf %s before it finished %s; is there room for it?",
                  status_text(child->pool, child->perf_status), path);
}
