/*
 * The supervisor runs this code after a fork. The library's caller may have other threads, so
 * nothing here allocates or takes a lock, which rules out opendir and snprintf.
 */
#include "record/processes.h"

#include "base/pool.h"
#include "base/span.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MS = 5,
    GRACE_MS = 2000, /* mpirun needs this long after SIGTERM to stop its remote ranks. */
    CANNOT_RUN = 126,
    NOT_FOUND = 127
};

bool kernel_lists_children(void)
{
    return !access("/proc/thread-self/children", F_OK);
}

/* Opens /proc/THREAD/task/THREAD/NAME. The ID of a process is also that of its first thread. */
static int open_in_proc(pid_t thread, const char *name)
{
    char digits[16] = "", *id = digits + sizeof digits - 1, path[64];
    do
        *--id = (char)('0' + thread % 10);
    while (thread /= 10);
    const char *const parts[] = {"/proc/", id, "/task/", id, "/", name};
    char *end = path;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        end = stpcpy(end, parts[i]);
    return open(path, O_RDONLY | O_CLOEXEC);
}

void process_read(pid_t process, const char *name, char *text, size_t size)
{
    *text = '\0';
    int file = open_in_proc(process, name);
    if (file < 0)
        return;
    ssize_t length = read(file, text, size - 1);
    text[length < 0 ? 0 : length] = '\0';
    close(file);
}

/* Calls `visit` with the ID of each thread of a process, until a call returns true. */
static bool any_thread(pid_t process, process_visitor *visit, void *context)
{
    int directory = open_in_proc(process, "..");
    if (directory < 0)
        return false;
    alignas(struct dirent64) char entries[1024];
    bool found = false;
    for (long size;
         !found && (size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0;) {
        for (long at = 0; !found && at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
            found = thread && visit(thread, context);
            at += entry->d_reclen;
        }
    }
    close(directory);
    return found;
}

struct walk {
    pid_t after;
    process_visitor *visit;
    void *context;
};

static bool walk_children(pid_t thread, void *context);

static bool walk_process(struct walk *walk, pid_t process)
{
    if (!walk->after && walk->visit(process, walk->context))
        return true;
    if (process == walk->after)
        walk->after = 0;
    return any_thread(process, walk_children, walk);
}

/* A thread's file "children" lists the processes that it started, with a space after each. */
static bool walk_children(pid_t thread, void *context)
{
    int file = open_in_proc(thread, "children");
    if (file < 0)
        return false;
    char text[256];
    pid_t child = 0;
    bool found = false;
    for (ssize_t length; !found && (length = read(file, text, sizeof text)) > 0;) {
        for (const char *at = text; !found && at < text + length; at++) {
            found = !is_digit(*at) && child && walk_process(context, child);
            child = is_digit(*at) ? 10 * child + (*at - '0') : 0;
        }
    }
    close(file);
    return found;
}

bool any_descendant(pid_t root, pid_t after, process_visitor *visit, void *context)
{
    return any_thread(root, walk_children, &(struct walk){after, visit, context});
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

size_t signal_descendants(pid_t root, pid_t after, int signal)
{
    struct broadcast broadcast = {signal, 0};
    any_descendant(root, after, send_signal, &broadcast);
    return broadcast.reached;
}

static bool thread_is_running(pid_t thread, void *unused)
{
    (void)unused;
    char text[64];
    process_read(thread, "stat", text, sizeof text);
    /* The state follows the last ')', which ends the thread's name. A name may contain ')' too. */
    return span_starts(span_of(strrchr(text, ')')), ") R");
}

bool process_is_running(pid_t process, void *unused)
{
    return any_thread(process, thread_is_running, unused);
}

int shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

static noreturn void exec_program(const char *const *arguments, const int files[4])
{
    /*
     * A new session has no terminal, so a program that asks for a password fails and does not hang.
     */
    setsid();
    const int targets[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, CHANNEL_DESCRIPTOR};
    /* One file's descriptor may be another's target, so all are first copied above the targets. */
    int moved[COUNT_OF(targets)];
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        moved[i] = fcntl(files[i], F_DUPFD_CLOEXEC, CHANNEL_DESCRIPTOR + 1);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (dup2(moved[i], targets[i]) < 0)
            _exit(CANNOT_RUN);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    execvp(arguments[0], (char *const *)arguments);
    _exit(errno == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

/* Collects the supervisor's children that have ended, and tells whether any child is left. */
static bool reap(pid_t program, int *program_status)
{
    pid_t ended;
    for (int status; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
        if (ended == program)
            *program_status = shell_status(status);
    return ended == 0;
}

/* Where the kernel does not list children, only the program's process group can be reached. */
static void signal_all(pid_t program, int number)
{
    if (kernel_lists_children())
        signal_descendants(getpid(), 0, number);
    else
        kill(-program, number);
}

static noreturn void run_supervisor(const char *const *arguments, const int files[4], pid_t parent)
{
    /* A signal for the caller's whole process group must not end the supervisor before its work. */
    setsid();
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    pid_t program = getppid() == parent ? fork() : -1;
    if (program < 0)
        _exit(CANNOT_RUN);
    if (!program)
        exec_program(arguments, files);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    int status = -1;
    while (status < 0 && sigwaitinfo(&awaited, NULL) != SIGTERM)
        reap(program, &status);
    /* The wait is bounded, because a process that sudo started cannot be killed. */
    for (int waited = 0; reap(program, &status) && waited < 2 * GRACE_MS; waited += POLL_MS) {
        if (!waited) {
            signal_all(program, SIGTERM);
            signal_all(program, SIGCONT);
        } else if (waited >= GRACE_MS) {
            signal_all(program, SIGKILL);
        }
        poll(NULL, 0, POLL_MS);
    }
    _exit(status);
}

pid_t supervisor_start(const char *const *arguments, const int files[4])
{
    /* The supervisor starts with all signals blocked, so no handler of the caller runs in it. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t parent = getpid(), supervisor = fork();
    if (!supervisor)
        run_supervisor(arguments, files, parent);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return supervisor;
}
