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
/* A build may sleep for a tenth of its time, and for a moment more as it starts. */
static const double most_waiting = 0.1, start_up_seconds = 0.02, mpi_start_up_seconds = 0.6;

enum {
    POLLS_A_RUN = 100, /* The pause between polls is this fraction of the time run so far. */
    POLLS_A_SEARCH = 8,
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

/* Searches the command's processes for one whose work cannot be paused, and for an MPI launcher. */
static const char *search_processes(const struct child *child, bool *uses_mpi)
{
    struct pid_list processes;
    child_list_processes(child, &processes);
    for (size_t i = 0; i < processes.count; i++) {
        char text[32];
        process_read(processes.at[i], "comm", text, sizeof text);
        struct span name = span_trim(span_of(text));
        *uses_mpi |= span_in(name, "mpirun mpiexec mpiexec.hydra orterun prterun");
        if (span_in(name, "ssh rsh srun aprun jsrun qrsh blaunch"))
            return "starts processes on other machines, which cannot be paused";
        if (kill(processes.at[i], 0) && errno == EPERM)
            return "starts a process of another user, which cannot be paused";
        if (has_gpu_open(processes.at[i]))
            return "uses a GPU, which keeps working while the program is paused";
    }
    return NULL;
}

/* Work can pass from one process to another while they are read, so all must be asleep twice. */
static bool is_asleep(const struct child *child)
{
    for (int pass = 0; pass < 2; pass++) {
        struct pid_list processes;
        child_list_processes(child, &processes);
        for (size_t i = 0; i < processes.count; i++)
            if (process_is_running(processes.at[i]))
                return false;
    }
    return true;
}

const char *lockstep_find_obstacle(struct pool *pool, struct child *child)
{
    const char *obstacle = NULL;
    if (!kernel_lists_children())
        obstacle = "cannot be paused, as this kernel does not list the children of a process";
    bool uses_mpi = false;
    child_resume(child);
    double start = seconds_now(), polled_at = start, slept = 0;
    for (size_t polls = 0;
         !child_wait(child, fmax(shortest_poll_seconds, (polled_at - start) / POLLS_A_RUN));
         polls++) {
        double now = seconds_now();
        if (is_asleep(child) && !child_wait(child, 0))
            slept += now - polled_at;
        polled_at = now;
        if (!obstacle && polls % POLLS_A_SEARCH == 0)
            obstacle = search_processes(child, &uses_mpi);
    }
    double allowed = uses_mpi ? mpi_start_up_seconds : start_up_seconds;
    if (obstacle || slept <= allowed + most_waiting * child->seconds)
        return obstacle;
    return pool_printf(pool,
                       "sleeps or waits for input and output for %.0f%% of its time, and such "
                       "waits go on while it is paused",
                       fmin(100, 100 * slept / child->seconds));
}

/* All builds get the same number of slices, so that they end together and share all the noise. */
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
