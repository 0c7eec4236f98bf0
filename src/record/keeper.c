/* The caller may have other threads, so the code after the fork allocates and locks nothing. */
#include "record/keeper.h"

#include "base/pool.h"
#include "record/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MS = 5,
    GRACE_MS = 2000, /* mpirun needs this long after SIGTERM to stop its remote ranks. */
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
    KILLED = 128
};

static noreturn void become(const char *const *arguments, struct descriptors given)
{
    /* With no terminal, a program that asks for a password fails, where it would hang. */
    setsid();
    const int targets[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, CHANNEL_DESCRIPTOR};
    int sources[] = {given.input, given.output, given.errors, given.channel};
    /* A source may have a target's number, so all are first moved out of the way. */
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        sources[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, CHANNEL_DESCRIPTOR + 1);
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (dup2(sources[i], targets[i]) < 0)
            _exit(CANNOT_RUN);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    execvp(arguments[0], (char *const *)arguments);
    _exit(errno == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

/* Collects the children that have ended, and tells whether any is left. */
static bool reap(pid_t program, int *program_status)
{
    pid_t ended;
    for (int status; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
        if (ended == program)
            *program_status = WIFSIGNALED(status) ? KILLED + WTERMSIG(status) : WEXITSTATUS(status);
    return ended == 0;
}

static bool send_signal(pid_t process, void *number)
{
    kill(process, *(const int *)number);
    return false;
}

/* Where the kernel does not list children, only the program's own group can be reached. */
static void signal_all(pid_t program, int number)
{
    if (processes_are_listed())
        processes_below(getpid(), send_signal, &number);
    else
        kill(-program, number);
}

/* It gives up in the end on a process that it may not kill, such as one that sudo started. */
static void end_all(pid_t program, int *status)
{
    for (int waited = 0; reap(program, status) && waited < 2 * GRACE_MS; waited += POLL_MS) {
        if (waited >= GRACE_MS) {
            signal_all(program, SIGKILL);
        } else if (!waited) {
            signal_all(program, SIGTERM);
            signal_all(program, SIGCONT);
        }
        poll(NULL, 0, POLL_MS);
    }
}

static noreturn void keep(const char *const *arguments, struct descriptors descriptors,
                          pid_t parent)
{
    /* A signal for the caller's whole process group must not end the keeper before its work. */
    setsid();
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    pid_t program = getppid() == parent ? fork() : -1;
    if (program < 0)
        _exit(CANNOT_RUN);
    if (!program)
        become(arguments, descriptors);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    int status = -1;
    while (status < 0 && sigwaitinfo(&awaited, NULL) != SIGTERM)
        reap(program, &status);
    end_all(program, &status);
    _exit(status);
}

pid_t keeper_start(const char *const *arguments, struct descriptors descriptors)
{
    /* The keeper starts with all signals blocked, so none of the caller's handlers runs in it. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t parent = getpid(), keeper = fork();
    if (!keeper)
        keep(arguments, descriptors, parent);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return keeper;
}
