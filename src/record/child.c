#include "record/child.h"

#include "base/number.h"
#include "base/text.h"
#include "record/files.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/*
 * The starter's script sends ovdiff three messages: its own process ID, an empty line as the
 * command starts, and the command's exit status. It waits for ovdiff before and after the command.
 */
static const char starter_script[] =
    "echo $$ >&9; read -r ovdiff_go <&9 || exit 0; echo >&9; $1 -c \"$2\" 9>&-; "
    "echo $? >&9; read -r ovdiff_go <&9 || :";
_Static_assert(CHANNEL_DESCRIPTOR == 9, "the script names the channel");

static const double tick_seconds = 0.05;
/* A background process, such as MPI's daemon, may outlive its command by at most this long. */
static const double longest_linger_seconds = 0.25;

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return seconds_of(now);
}

static void reap_supervisor(struct child *child)
{
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child->supervisor, &status, 0));
    child->perf_status = shell_status(status);
    child->lost_starter = child->stage < CHILD_ENDED;
    if (child->lost_starter)
        child->status = child->perf_status;
    child->stage = CHILD_GONE;
}

static void end_supervisor(void *resource)
{
    struct child *child = resource;
    if (child->supervisor > 0 && child->stage != CHILD_GONE) {
        kill(child->supervisor, SIGTERM);
        reap_supervisor(child);
    }
}

static void require(const struct child *child, bool succeeded)
{
    if (!succeeded)
        pool_fail(child->pool, OVDIFF_ERROR_INPUT, "--record: cannot run a command: %s",
                  strerror(errno));
}

static const char *const *arguments_of(struct pool *pool, const struct launch *launch)
{
    const char *shell = launch->shell ? launch->shell : PLAIN_SHELL;
    const char *const starter[] = {PLAIN_SHELL,     "-c", starter_script, "sh", shell,
                                   launch->command, NULL};
    string_list words = {0};
    VEC_APPEND(pool, words, launch->perf);
    for (size_t i = 0; i < COUNT_OF(starter); i++)
        VEC_PUSH(pool, words, starter[i]);
    return words.at;
}

struct child *child_start(struct pool *parent, const struct launch *launch)
{
    struct pool *pool = pool_child(parent);
    const char *const *arguments = arguments_of(pool, launch);
    int *channel = pool_descriptor(pool), ends[2];
    struct child *child = POOL_NEW(pool, struct child);
    *child = (struct child){.pool = pool,
                            .ticker = launch->ticker,
                            .output = file_open_temporary(pool),
                            .errors = file_open_temporary(pool)};
    int input = launch->input ? launch->input->output : file_open(pool, "/dev/null");
    pool_defer(pool, end_supervisor, child);
    require(child, lseek(input, 0, SEEK_SET) == 0);
    require(child, !socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
    child->channel = *channel = ends[0];
    if (!setsockopt(child->channel, SOL_SOCKET, SO_TIMESTAMPNS, &(int){1}, sizeof(int)))
        child->supervisor = supervisor_start(
            arguments, (const int[]){input, child->output, child->errors, ends[1]});
    close(ends[1]);
    require(child, child->supervisor > 0);
    return child;
}

/*
 * The supervisor's oldest child is perf, or the starter itself, and its later children are adopted
 * orphans. So every process that the walk meets after the starter belongs to the command.
 */
bool child_any_process(const struct child *child, process_visitor *visit, void *context)
{
    return any_descendant(child->supervisor, child->starter, visit, context);
}

/*
 * A process may fork before the signal reaches it, so the signal is sent again until it reaches no
 * more processes than the time before.
 */
static void signal_command(const struct child *child, int signal)
{
    size_t reached = 0, before;
    do {
        before = reached;
        reached = signal_descendants(child->supervisor, child->starter, signal);
    } while (reached > before);
}

static bool read_name(pid_t process, void *name)
{
    process_read(process, "comm", name, PROCESS_NAME_SIZE);
    return *(const char *)name;
}

/*
 * Waits for processes that outlive the command, and adds the wait to the command's time. A process
 * that is still there at the deadline is a leftover, and is killed.
 */
static void await_leftovers(struct child *child, double ended_at)
{
    double deadline = seconds_now() + fmin(child->seconds, longest_linger_seconds);
    double command_seconds = child->seconds;
    for (char name[PROCESS_NAME_SIZE]; child_any_process(child, read_name, name);) {
        if (seconds_now() > deadline) {
            child->leftover = text_keep(child->pool, span_head(span_of(name), strlen(name) - 1));
            signal_command(child, SIGKILL);
            return;
        }
        poll(NULL, 0, 1);
        child->seconds = command_seconds + seconds_now() - ended_at;
    }
}

/* Fields 16 and 17 of a process's stat are the user and system time of its ended children. */
static double cpu_seconds_below(pid_t process)
{
    char text[512];
    process_read(process, "stat", text, sizeof text);
    struct span fields = span_of(strrchr(text, ')'));
    for (int field = 2; field < 16; field++)
        span_take_word(&fields);
    double user = number_parse(span_take_word(&fields));
    return (user + number_parse(span_take_word(&fields))) / (double)sysconf(_SC_CLK_TCK);
}

/* Waits for a message, or for the end of the channel. Returns false if the deadline comes first. */
static bool await_channel(const struct child *child, double deadline)
{
    struct pollfd channel = {.fd = child->channel, .events = POLLIN};
    for (;;) {
        double left = deadline - seconds_now();
        const struct timespec timeout = {0, (long)(1e9 * fmax(0, fmin(left, tick_seconds)))};
        if (ppoll(&channel, 1, &timeout, NULL) > 0)
            return true;
        child->ticker.tick(child->ticker.context);
        if (left <= tick_seconds)
            return false;
    }
}

/* Returns when a message was sent, so that a delay in reading it is not timed. */
static double time_of_message(const struct msghdr *message)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct timespec sent = now;
    if (CMSG_FIRSTHDR(message))
        memcpy(&sent, CMSG_DATA(CMSG_FIRSTHDR(message)), sizeof sent);
    return seconds_now() - fmax(0, seconds_of(now) - seconds_of(sent));
}

/* Waits for the starter's next message, and moves the child on to the next stage. */
static void receive(struct child *child)
{
    await_channel(child, INFINITY);
    char text[32] = "";
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timespec))];
    struct msghdr message = {.msg_iov = &(struct iovec){text, sizeof text - 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    if (recvmsg(child->channel, &message, 0) <= 0) {
        reap_supervisor(child);
    } else if (child->stage == CHILD_STARTING) {
        child->stage = CHILD_READY;
        child->starter = (pid_t)strtol(text, NULL, 10);
        /* What perf printed as it started must not pass for the command's error output. */
        require(child, !ftruncate(child->errors, 0));
    } else if (child->stage == CHILD_READY) {
        child->stage = CHILD_RUNNING;
        child->resumed_at = time_of_message(&message);
    } else if (child->stage == CHILD_RUNNING) {
        child->stage = CHILD_ENDED;
        child->status = (int)strtol(text, NULL, 10);
        /*
         * A command that ended just before child_pause is only seen to end after it is resumed.
         * child_pause has already counted its last slice, so nothing is added.
         */
        double ended_at = fmax(time_of_message(&message), child->resumed_at);
        child->seconds += ended_at - child->resumed_at;
        child->cpu_seconds = cpu_seconds_below(child->starter);
        await_leftovers(child, ended_at);
    }
}

void child_dismiss(struct child *child)
{
    shutdown(child->channel, SHUT_WR);
}

void child_advance(struct child *child, enum child_stage stage)
{
    while (child->stage < stage) {
        if (child->stage == CHILD_READY)
            send(child->channel, "\n", 1, MSG_NOSIGNAL);
        if (child->stage == CHILD_ENDED)
            child_dismiss(child);
        receive(child);
    }
}

struct child *child_run(struct pool *parent, const struct launch *launch)
{
    struct child *child = child_start(parent, launch);
    child_advance(child, CHILD_GONE);
    return child;
}

void child_resume(struct child *child)
{
    if (child->stage == CHILD_RUNNING) {
        child->resumed_at = seconds_now();
        signal_descendants(child->supervisor, child->starter, SIGCONT);
    }
    child_advance(child, CHILD_RUNNING);
}

bool child_wait(struct child *child, double seconds)
{
    if (child->stage == CHILD_RUNNING && await_channel(child, seconds_now() + seconds))
        receive(child);
    return child->stage >= CHILD_ENDED;
}

void child_pause(struct child *child)
{
    signal_command(child, SIGSTOP);
    child->seconds += seconds_now() - child->resumed_at;
}

const char *status_text(struct pool *pool, int status)
{
    int signal = status - 128;
    if (signal > 0 && signal < NSIG)
        return pool_printf(pool, "was killed by signal %d (%s)", signal, strsignal(signal));
    if (status == 127)
        return "exited with status 127 (command not found)";
    return pool_printf(pool, "exited with status %d", status);
}
