#include "record/child.h"

#include "base/number.h"
#include "base/text.h"
#include "record/keeper.h"
#include "record/shell.h"
#include "record/store.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The gate sends its process ID, then a line as the command starts, and then the status. */
static const char gate_script[] =
    "echo $$ >&9; read -r ovdiff_go <&9 || exit 0; echo >&9; \"$@\" 9>&-; "
    "echo $? >&9; read -r ovdiff_go <&9 || :";
_Static_assert(CHANNEL_DESCRIPTOR == 9, "the script names the channel");

static const double tick_seconds = 0.05;
/* Helpers, such as MPI's daemon, may need this long to follow the command that started them. */
static const double longest_linger_seconds = 0.25;

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return seconds_of(time);
}

double seconds_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static int reap_keeper(struct child *child)
{
    int status = 0;
    while (waitpid(child->keeper, &status, 0) < 0 && errno == EINTR)
        ;
    child->keeper = 0;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static void release(void *resource)
{
    struct child *child = resource;
    if (child->keeper > 0) {
        kill(child->keeper, SIGTERM);
        reap_keeper(child);
    }
    const int files[] = {child->input, child->output, child->errors, child->channel[0],
                         child->channel[1]};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i] >= 0)
            close(files[i]);
}

static void check(const struct child *child, bool succeeded)
{
    if (!succeeded)
        pool_fail(child->pool, OVDIFF_ERROR_INPUT, "--record: cannot run a command: %s",
                  strerror(errno));
}

static const char *const *arguments_of(struct pool *pool, const struct launch *launch)
{
    static const char *const gate[] = {SHELL_PATH, "-c", gate_script, "sh"};
    string_list words = {0};
    VEC_EACH (word, launch->wrapper)
        VEC_PUSH(pool, words, *word);
    for (size_t i = 0; i < COUNT_OF(gate); i++)
        VEC_PUSH(pool, words, gate[i]);
    VEC_EACH (word, launch->shell)
        VEC_PUSH(pool, words, *word);
    if (!launch->shell.count)
        VEC_PUSH(pool, words, SHELL_PATH);
    VEC_PUSH(pool, words, "-c");
    VEC_PUSH(pool, words, launch->command);
    VEC_PUSH(pool, words, NULL);
    return words.at;
}

struct child *child_start(struct pool *parent, const struct launch *launch)
{
    struct pool *pool = pool_child(parent);
    struct child *child = POOL_NEW(pool, struct child);
    *child = (struct child){.pool = pool,
                            .watcher = launch->watcher,
                            .input = -1,
                            .output = -1,
                            .errors = -1,
                            .channel = {-1, -1}};
    pool_defer(pool, release, child);
    child->output = open_scratch_file(pool);
    child->errors = open_scratch_file(pool);
    child->input = launch->input ? fcntl(launch->input->output, F_DUPFD_CLOEXEC, 0)
                                 : open("/dev/null", O_RDONLY | O_CLOEXEC);
    check(child, child->input >= 0 && lseek(child->input, 0, SEEK_SET) == 0);
    check(child, !socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, child->channel));
    check(child,
          !setsockopt(child->channel[0], SOL_SOCKET, SO_TIMESTAMPNS, &(int){1}, sizeof(int)));
    child->keeper = keeper_start(
        arguments_of(pool, launch),
        (struct descriptors){child->input, child->output, child->errors, child->channel[1]});
    check(child, child->keeper > 0);
    close(child->channel[1]);
    child->channel[1] = -1;
    return child;
}

/* Waits for a message, or for the end of the channel. Returns false if the deadline comes first. */
static bool await_channel(const struct child *child, double deadline)
{
    struct pollfd channel = {.fd = child->channel[0], .events = POLLIN};
    for (;;) {
        double left = deadline - seconds_now();
        const struct timespec timeout = {0, (long)(1e9 * fmax(0, fmin(left, tick_seconds)))};
        if (ppoll(&channel, 1, &timeout, NULL) > 0)
            return true;
        child->watcher.tick(child->watcher.context);
        if (left <= tick_seconds)
            return false;
    }
}

struct message {
    int number;
    double sent_at;
};

/*
 * Returns false once the keeper and all below it have ended. The kernel stamps each message, so a
 * time does not depend on how soon this process gets to read it.
 */
static bool receive(const struct child *child, struct message *message)
{
    await_channel(child, INFINITY);
    char text[32] = "";
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(sizeof(struct timespec))];
    } control;
    struct msghdr envelope = {.msg_iov = &(struct iovec){text, sizeof text - 1},
                              .msg_iovlen = 1,
                              .msg_control = &control,
                              .msg_controllen = sizeof control};
    if (recvmsg(child->channel[0], &envelope, 0) <= 0)
        return false;
    *message = (struct message){(int)strtol(text, NULL, 10), seconds_now()};
    if (CMSG_FIRSTHDR(&envelope)) {
        struct timespec stamp;
        memcpy(&stamp, CMSG_DATA(&control.header), sizeof stamp);
        message->sent_at -= fmax(0, read_clock(CLOCK_REALTIME) - seconds_of(stamp));
    }
    return true;
}

static void lose_gate(struct child *child)
{
    child->lost_gate = child->has_ended = true;
    child->status = reap_keeper(child);
}

static void signal_gate(const struct child *child)
{
    send(child->channel[0], "\n", 1, MSG_NOSIGNAL);
}

bool child_await_gate(struct child *child)
{
    struct message message;
    if (!receive(child, &message)) {
        lose_gate(child);
        return false;
    }
    child->gate = message.number;
    /* What perf printed as it started must not pass for the command's error output. */
    check(child, !ftruncate(child->errors, 0));
    return true;
}

struct command_walk {
    const struct child *child;
    process_visitor *visit;
    void *context;
    bool is_past_gate;
};

/*
 * The keeper's first child leads straight down to the gate, so the walk meets perf before it, and
 * the command and its orphans after it.
 */
static bool visit_past_gate(pid_t process, void *context)
{
    struct command_walk *walk = context;
    if (walk->is_past_gate)
        return walk->visit(process, walk->context);
    walk->is_past_gate = process == walk->child->gate;
    return false;
}

bool child_visit(const struct child *child, process_visitor *visit, void *context)
{
    return processes_below(child->keeper, visit_past_gate,
                           &(struct command_walk){child, visit, context, false});
}

static bool is_running(pid_t process, void *context)
{
    (void)context;
    return process_is_running(process);
}

bool child_is_running(const struct child *child)
{
    return child_visit(child, is_running, NULL);
}

struct broadcast {
    int signal;
    size_t reached;
};

static bool send_signal(pid_t process, void *context)
{
    struct broadcast *broadcast = context;
    broadcast->reached += !kill(process, broadcast->signal);
    return false;
}

/* A process may fork or be orphaned during a walk, so the walk repeats until it finds no more. */
static void signal_command(const struct child *child, int signal)
{
    struct broadcast broadcast = {signal, 0};
    size_t before;
    do {
        before = broadcast.reached;
        broadcast.reached = 0;
        child_visit(child, send_signal, &broadcast);
    } while (broadcast.reached > before);
}

void child_pause(struct child *child)
{
    signal_command(child, SIGSTOP);
    child->seconds += seconds_now() - child->resumed_at;
}

static bool continue_process(pid_t process, void *context)
{
    (void)context;
    kill(process, SIGCONT);
    return false;
}

void child_resume(struct child *child)
{
    if (child->has_started) {
        child->resumed_at = seconds_now();
        child_visit(child, continue_process, NULL);
        return;
    }
    child->has_started = true;
    signal_gate(child);
    struct message message;
    if (receive(child, &message))
        child->resumed_at = message.sent_at;
    else
        lose_gate(child);
}

enum {
    NAME_SIZE = 32
};

static bool take_name(pid_t process, void *name)
{
    process_read(process, "comm", name, NAME_SIZE);
    return *(const char *)name;
}

/* What outlasts the command only briefly counts towards its time. Anything else is a leftover. */
static void await_leftovers(struct child *child, double ended_at)
{
    double deadline = seconds_now() + fmin(child->seconds, longest_linger_seconds);
    char name[NAME_SIZE];
    bool lingered = false;
    while (!child->leftover && child_visit(child, take_name, name)) {
        if (seconds_now() > deadline)
            child->leftover = text_keep(child->pool, span_of(strtok_r(name, "\n", &(char *){0})));
        lingered = true;
        poll(NULL, 0, 1);
    }
    if (lingered)
        child->seconds += seconds_now() - ended_at;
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

bool child_wait(struct child *child, double seconds)
{
    if (child->has_ended || !await_channel(child, seconds_now() + seconds))
        return child->has_ended;
    struct message message;
    if (!receive(child, &message)) {
        lose_gate(child);
        return true;
    }
    child->has_ended = true;
    child->status = message.number;
    /* A command that ended just as it was paused has had its last slice counted already. */
    double ended_at = fmax(message.sent_at, child->resumed_at);
    child->seconds += ended_at - child->resumed_at;
    child->cpu_seconds = cpu_seconds_below(child->gate);
    await_leftovers(child, ended_at);
    /* The keeper would end a leftover too, but by then it would have disturbed the next command. */
    if (child->leftover)
        signal_command(child, SIGKILL);
    return true;
}

void child_dismiss(struct child *child)
{
    shutdown(child->channel[0], SHUT_WR);
}

int child_finish(struct child *child)
{
    if (child->lost_gate)
        return child->status;
    child_dismiss(child);
    for (struct message message; receive(child, &message);)
        ;
    return reap_keeper(child);
}

struct child *child_run(struct pool *parent, const struct launch *launch)
{
    struct child *child = child_start(parent, launch);
    if (child_await_gate(child))
        child_resume(child);
    child_wait(child, INFINITY);
    child_finish(child);
    return child;
}

struct span child_read(struct pool *pool, int file, off_t offset, size_t most)
{
    struct stat status;
    off_t size = fstat(file, &status) ? 0 : status.st_size;
    if (offset < 0)
        offset = size + offset < 0 ? 0 : size + offset;
    size_t left = offset < size ? (size_t)(size - offset) : 0, wanted = at_most(left, most);
    char *bytes = POOL_ARRAY(pool, char, wanted + 1);
    ssize_t length = pread(file, bytes, wanted, offset);
    return (struct span){bytes, length < 0 ? 0 : (size_t)length};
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
