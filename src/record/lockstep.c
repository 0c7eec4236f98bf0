/*
 * Under --lockstep the builds of a round take turns in short slices, so that all meet the same
 * noise. A program that makes progress while it is paused would be mistimed, and must be found out.
 */
#include "record/session.h"

#include <errno.h>
#include <unistd.h>

/* A switch between builds refills the caches, so shorter slices would distort the times. */
static const double slice_seconds = 0.1, shortest_slice_seconds = 0.05;
static const double shortest_poll_seconds = 0.002;
/* A build may sleep for a tenth of its time, plus 0.02 s to start up, or 0.6 s under MPI. */
static const double most_share_asleep = 0.1, start_up_seconds = 0.02, mpi_start_up_seconds = 0.6;

enum {
    /* Polls are 1/100 of the elapsed time apart, so that they do not slow a long run. */
    POLLS_PER_RUN = 100,
    POLLS_PER_SEARCH = 8,
    FILES_SEARCHED = 64
};

static bool has_gpu_open(pid_t process)
{
    for (int file = 0; file < FILES_SEARCHED; file++) {
        char path[64], target[32];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)process, file);
        ssize_t length = readlink(path, target, sizeof target);
        struct span device = {target, length < 0 ? 0 : (size_t)length};
        if (span_starts_in(device, "/dev/nvidia /dev/kfd /dev/dri/"))
            return true;
    }
    return false;
}

struct search {
    const char *obstacle;
    bool uses_mpi;
};

/* Tells whether a process has work that SIGSTOP cannot pause, and notes an MPI launcher. */
static bool cannot_be_paused(pid_t process, void *context)
{
    struct search *search = context;
    char text[PROCESS_NAME_SIZE];
    process_read(process, "comm", text, sizeof text);
    struct span name = span_trim(span_of(text));
    search->uses_mpi |= span_in(name, "mpirun mpiexec mpiexec.hydra orterun prterun");
    if (span_in(name, "ssh rsh srun aprun jsrun qrsh blaunch"))
        search->obstacle = "starts processes on other machines, which cannot be paused";
    else if (kill(process, 0) && errno == EPERM)
        search->obstacle = "starts a process of another user, which cannot be paused";
    else if (has_gpu_open(process))
        search->obstacle = "uses a GPU, which keeps working while the program is paused";
    return search->obstacle;
}

/* One process can wake another between two reads of /proc, so all must be found asleep twice. */
static bool is_asleep(const struct child *child)
{
    for (int pass = 0; pass < 2; pass++)
        if (child_any_process(child, process_is_running, NULL))
            return false;
    return true;
}

const char *lockstep_find_obstacle(struct pool *pool, struct child *child)
{
    struct search search = {0};
    if (!kernel_lists_children())
        search.obstacle =
            "cannot be paused, as this kernel does not list the children of a process";
    child_resume(child);
    double start = seconds_now(), polled_at = start, slept = 0;
    for (size_t polls = 0;
         !child_wait(child, fmax(shortest_poll_seconds, (polled_at - start) / POLLS_PER_RUN));
         polls++) {
        double now = seconds_now();
        /*
         * While the starter forks the command or reports its end, none of the command's processes
         * runs, but that must not count as sleep.
         */
        if (is_asleep(child) && !process_is_running(child->starter, NULL) && !child_wait(child, 0))
            slept += now - polled_at;
        polled_at = now;
        if (!search.obstacle && polls % POLLS_PER_SEARCH == 0)
            child_any_process(child, cannot_be_paused, &search);
    }
    double allowed = search.uses_mpi ? mpi_start_up_seconds : start_up_seconds;
    if (search.obstacle || slept <= allowed + most_share_asleep * child->seconds)
        return search.obstacle;
    return pool_printf(pool,
                       "sleeps or waits for input and output for %.0f%% of its time, and such "
                       "waits go on while it is paused",
                       fmin(100, 100 * slept / child->seconds));
}

/*
 * All builds get the same number of slices, so that they end together and share all the noise. Only
 * a build whose slices would be too short gets fewer.
 */
double lockstep_slice(double own_seconds, double mean_seconds)
{
    double slices = round(mean_seconds / slice_seconds);
    return slices > 1 ? fmax(shortest_slice_seconds, own_seconds / slices) : INFINITY;
}

bool lockstep_run_slice(struct child *child, double seconds)
{
    child_resume(child);
    bool has_ended = child_wait(child, seconds);
    /* A sleep that began in this slice must also end in it, or the pause would shorten it. */
    while (!has_ended && is_asleep(child))
        has_ended = child_wait(child, shortest_poll_seconds);
    if (!has_ended)
        child_pause(child);
    return has_ended;
}
