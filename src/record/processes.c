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

static void add_pid(struct pid_list *list, long pid)
{
    if (pid > 0 && list->count < MOST_PROCESSES)
        list->at[list->count++] = (pid_t)pid;
}

static void list_threads(struct pid_list *threads, pid_t process)
{
    threads->count = 0;
    int directory = open_in_proc(process, "..");
    if (directory < 0)
        return;
    alignas(struct dirent64) char entries[1024];
    for (long size; (size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            add_pid(threads, strtol(entry->d_name, NULL, 10));
            at += entry->d_reclen;
        }
    }
    close(directory);
}

/* A thread's file "children" lists the processes that it started, with a space after each. */
static void add_children_of_thread(struct pid_list *list, pid_t thread)
{
    int file = open_in_proc(thread, "children");
    if (file < 0)
        return;
    char text[256];
    long child = 0;
    for (ssize_t length; (length = read(file, text, sizeof text)) > 0;) {
        for (const char *at = text; at < text + length; at++) {
            if (!is_digit(*at))
                add_pid(list, child);
            child = is_digit(*at) ? 10 * child + (*at - '0') : 0;
        }
    }
    close(file);
}

void processes_add_children(struct pid_list *list, pid_t parent)
{
    struct pid_list threads;
    list_threads(&threads, parent);
    for (size_t i = 0; i < threads.count; i++)
        add_children_of_thread(list, threads.at[i]);
}

void processes_add_descendants(struct pid_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        processes_add_children(list, list->at[i]);
}

size_t processes_signal(const struct pid_list *list, int signal)
{
    size_t reached = 0;
    for (size_t i = 0; i < list->count; i++)
        reached += !kill(list->at[i], signal);
    return reached;
}

bool process_is_running(pid_t process)
{
    struct pid_list threads;
    list_threads(&threads, process);
    for (size_t i = 0; i < threads.count; i++) {
        char text[64];
        process_read(threads.at[i], "stat", text, sizeof text);
        /* The state follows the thread's name, which is in parentheses and may hold some itself. */
        if (span_starts(span_of(strrchr(text, ')')), ") R"))
            return true;
    }
    return false;
}

int shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

static noreturn void exec_program(const char *const *arguments, const int files[4])
{
    /* With no terminal, a program that asks for a password fails, where it would hang. */
    setsid();
    const int targets[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, CHANNEL_DESCRIPTOR};
    /* A file may have the number of another file's target, so all are first moved higher. */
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

static void signal_descendants(pid_t program, int number)
{
    struct pid_list descendants = {0};
    processes_add_children(&descendants, getpid());
    processes_add_descendants(&descendants);
    processes_signal(&descendants, number);
    if (!kernel_lists_children())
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
            signal_descendants(program, SIGTERM);
            signal_descendants(program, SIGCONT);
        } else if (waited >= GRACE_MS) {
            signal_descendants(program, SIGKILL);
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
