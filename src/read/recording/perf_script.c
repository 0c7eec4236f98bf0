/* Runs perf script, for the few recordings that only perf can decode. */
#include "read/readers.h"
#include "read/recording/recording.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* perf gets the recording as a descriptor, since the recording may be a copy without a name. */
#define RECORDING_DESCRIPTOR 3
#define RECORDING_PATH "/proc/self/fd/3"

struct perf_process {
    struct recording *recording;
    const char *reason;
    pid_t pid;
    int *output, *messages;
};

static void release(void *resource)
{
    struct perf_process *perf = resource;
    if (perf->pid > 0) {
        kill(perf->pid, SIGKILL);
        waitpid(perf->pid, NULL, 0);
    }
}

/* The user's perfconfig could reverse the stacks, and debuginfod would go to the network. */
static char *const *plain_environment(struct pool *pool)
{
    VEC(char *) variables = {0};
    VEC_PUSH(pool, variables, "PERF_CONFIG=/dev/null");
    VEC_PUSH(pool, variables, "DEBUGINFOD_URLS=");
    for (char **variable = environ; variable && *variable; variable++) {
        struct span text = span_of(*variable);
        if (!span_in(span_take(&text, '='), "PERF_CONFIG DEBUGINFOD_URLS"))
            VEC_PUSH(pool, variables, *variable);
    }
    VEC_PUSH(pool, variables, NULL);
    return variables.at;
}

static void start(struct perf_process *perf)
{
    const struct recording *recording = perf->recording;
    struct input *input = recording->input;
    char *const *environment = plain_environment(input->pool);
    char *path = recording->is_split ? (char *)recording->directory : RECORDING_PATH;
    char *stacks = recording->wants_stacks ? NULL : "--hide-call-graph";
    /* Mangled names keep overloads apart, which perf's own demangling does not. */
    char *const arguments[] = {"perf",
                               "script",
                               "--force",
                               "--no-demangle",
                               "--no-inline",
                               "-F",
                               "period,event,ip,sym,dso",
                               "-i",
                               path,
                               stacks,
                               NULL};
    int ends[2];
    if ((*perf->messages = memfd_create("perf-messages", MFD_CLOEXEC)) < 0 ||
        pipe2(ends, O_CLOEXEC))
        input_fail(input, "cannot run perf: %s", strerror(errno));
    *perf->output = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int cause = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, *perf->messages, STDERR_FILENO);
    if (!cause)
        cause =
            posix_spawn_file_actions_adddup2(&actions, recording->descriptor, RECORDING_DESCRIPTOR);
    if (!cause)
        cause = posix_spawnp(&perf->pid, arguments[0], &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause)
        input_fail(input, "reading it takes perf, since %s, but perf cannot be run: %s",
                   perf->reason, strerror(cause));
}

static void read_output(struct pool *pool, void *context)
{
    struct perf_process *perf = context;
    struct reading *reading = perf->recording->reading;
    struct input *output = input_open_descriptor(pool, *perf->output, reading->path);
    perf_script_reader.read(reading, reading_watch(reading, output));
}

/* Waits for perf, and fails with perf's message if perf failed or found the file damaged. */
static void finish(struct perf_process *perf, bool read_all)
{
    /*
     * If parsing failed while perf had more to write, perf did not cause the failure by stopping
     * early, so the parser's error stands.
     */
    char spare;
    if (!read_all && read(*perf->output, &spare, 1) != 0)
        return;
    int status = 0;
    while (waitpid(perf->pid, &status, 0) < 0 && errno == EINTR)
        ;
    perf->pid = 0;
    char messages[1024] = {0};
    ssize_t length = pread(*perf->messages, messages, sizeof messages - 1, 0);
    for (char *end = messages; (end = strchr(end, '\n'));)
        *end = ' ';
    struct span text = span_trim((struct span){messages, length > 0 ? (size_t)length : 0});
    if (status || span_find(text, "properly terminated") || span_find(text, "failed to process") ||
        (!read_all && text.length))
        input_fail(perf->recording->input, "perf script failed: %s",
                   text.length ? text_keep(perf->recording->pool, text) : "it gave no reason");
}

struct profile *read_through_perf(struct recording *recording, const char *reason)
{
    struct pool *pool = recording->pool;
    struct perf_process *perf = POOL_NEW(pool, struct perf_process);
    *perf =
        (struct perf_process){recording, reason, 0, pool_descriptor(pool), pool_descriptor(pool)};
    pool_defer(pool, release, perf);
    start(perf);
    ovdiff_error error;
    bool read_all = pool_try(pool, read_output, perf, &error);
    finish(perf, read_all);
    if (!read_all)
        pool_raise(pool, &error);
    struct profile *profile = VEC_LAST(VEC_LAST(recording->reading->runs).repeats);
    ADD_REMARK(profile, "read_through_perf", text_value("reason", reason));
    return profile;
}
