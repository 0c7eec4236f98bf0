#include "record/lockstep.h"

#include "base/number.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* Each switch refills the caches, so shorter slices would distort the times. */
static const double slice_seconds = 0.1, shortest_slice_seconds = 0.05;
static const double shortest_look_seconds = 0.002;
/* A build may wait for this share of its time, and for a moment more as it starts. */
static const double most_waiting = 0.1, start_up_seconds = 0.02, mpi_start_up_seconds = 0.6;

enum {
    LOOKS_A_RUN = 100, /* The looks get sparser, so that a long run is not slowed by them. */
    FILES_EXAMINED = 64
};

struct watch {
    const char *obstacle;
    bool has_mpi_launcher;
};

static bool has_gpu_open(pid_t process)
{
    for (int file = 0; file < FILES_EXAMINED; file++) {
        char path[64], target[32];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)process, file);
        ssize_t length = readlink(path, target, sizeof target);
        struct span device = {target, length < 0 ? 0 : (size_t)length};
        if (span_starts(device, "/dev/nvidia") || span_is(device, "/dev/kfd") ||
            span_starts(device, "/dev/dri/"))
            return true;
    }
    return false;
}

static bool examine(pid_t process, void *context)
{
    struct watch *watch = context;
    char text[32];
    process_read(process, "comm", text, sizeof text);
    struct span name = span_trim(span_of(text));
    watch->has_mpi_launcher |= span_in(name, "mpirun mpiexec mpiexec.hydra orterun prterun");
    if (span_in(name, "ssh rsh srun aprun jsrun qrsh blaunch"))
        watch->obstacle = "starts processes on other machines, which cannot be paused";
    else if (kill(process, 0) && errno == EPERM)
        watch->obstacle = "starts a process of another user, which cannot be paused";
    else if (has_gpu_open(process))
        watch->obstacle = "uses a GPU, which keeps working while the program is paused";
    return watch->obstacle;
}

/* Work can pass from one process to another during a walk, so an idle command is looked at twice.
 */
static bool is_waiting(const struct child *child)
{
    for (int look = 0; look < 2; look++)
        if (child_is_running(child))
            return false;
    return true;
}

const char *lockstep_watch(struct pool *pool, struct child *child)
{
    struct watch watch = {.obstacle = processes_are_listed()
                                          ? NULL
                                          : "cannot be paused, as this kernel does not list the "
                                            "children of a process"};
    double start = seconds_now(), looked_at = start, waited = 0;
    for (size_t looks = 0;
         !child_wait(child, fmax(shortest_look_seconds, (looked_at - start) / LOOKS_A_RUN));
         looks++) {
        double now = seconds_now();
        if (is_waiting(child) && !child_wait(child, 0))
            waited += now - looked_at;
        looked_at = now;
        if (!watch.obstacle && looks % 8 == 0)
            child_visit(child, examine, &watch);
    }
    double allowed = watch.has_mpi_launcher ? mpi_start_up_seconds : start_up_seconds;
    if (watch.obstacle || waited <= allowed + most_waiting * child->seconds)
        return watch.obstacle;
    return pool_printf(pool,
                       "sleeps or waits for input and output for %.0f%% of its time, and such "
                       "waits go on while it is paused",
                       fmin(100, 100 * waited / child->seconds));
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
    /* A wait that began in this slice must also end in it, or the pause would shorten it. */
    while (!has_ended && is_waiting(child))
        has_ended = child_wait(child, shortest_look_seconds);
    if (!has_ended)
        child_pause(child);
    return has_ended;
}
