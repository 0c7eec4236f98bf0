/* A session is the state of one call of ovdiff_record, which all files of record/ share. */
#pragma once

#include "model/runs.h"
#include "read/recording/stamp.h"
#include "record/output.h"
#include "record/record.h"

struct repeat {
    const char *path;
    struct stamp stamp;
};

/* A build is a command with one value for each parameter. Each build becomes a run. */
struct build {
    const char *name;
    const char *command, *setup, *check; /* A build may have no set-up and no check. */
    /* The shown command and the parameters go into the report, so their secrets are masked. */
    const char *shown_command;
    parameter_list parameters;
    const char *file_stem; /* The build's files are STEM.1.data, STEM.2.data... and STEM.stdout. */
    const char *shell;

    VEC(struct repeat) repeats;
    double latest_seconds, latest_cpu_seconds, warm_up_cpu_seconds;
    struct program_output output;
    /* The obstacle says why lockstep would mistime the build, or is NULL if none was found. */
    const char *lockstep_obstacle;
    bool may_run_while_paused;
    finding_list remarks;
    bool failed;
    bool is_settled; /* A settled build is precise enough to skip the next round. */
    /* When the recordings were last read, the build's profiled costs needed more rounds. */
    bool rows_are_imprecise;
};

typedef VEC(struct build) build_list;

#define BUILD_REMARK(pool, build, kind, ...)                                                       \
    findings_add(pool, &(build)->remarks, FINDING(kind, NO_INDEX, __VA_ARGS__))

static inline bool is_active(const struct build *build)
{
    return !build->failed && !build->is_settled;
}

/* Holds the settings of perf record that work on this machine. */
struct perf_settings {
    const char *event;
    /* --buildid-mmap and --no-bpf-event make perf finish sooner, but older versions lack them. */
    bool has_buildid_mmap, has_no_bpf_event;
};

struct session {
    struct pool *pool;
    const struct record_request *request;
    /* The options are a copy, so that --baseline can be unset if the build that it names fails. */
    ovdiff_options options;
    const sigset_t *held_signals;
    struct ticker ticker;
    bool is_stopped; /* A session stops once the progress callback returns false. */

    build_list builds;
    struct perf_settings perf;
    /* The shell for pipelines is NULL until shell_for first needs one. */
    const char *pipefail_shell;
    /* A random ID keeps the rounds of two recordings from being paired with each other. */
    uint64_t id;
    unsigned short random_state[3];

    size_t round, rounds_done; /* Round 0 is the warm-up. */
    /* The overhead is the time that perf last took to start and finish, per repeat. */
    double overhead_seconds;
    double started_at, timing_started_at, next_reading_at;
    double expected_end; /* The expected end is NaN until every build has run once. */
    ovdiff_record_status status;
};

/* The following functions are defined in record.c. */

/* Passes a message to the caller for the terminal, the only place for a program's own output. */
void session_show(struct session *session, const char *message, bool is_error);
/* Returns runs that have each repeat's wall time and no rows, for which no file has to be read. */
const ovdiff_profiles *runs_from_times(struct pool *pool, const struct session *session);
/* Reads all recordings made so far. The caller must free the result. */
ovdiff_profiles *runs_from_recordings(struct pool *pool, const struct session *session);

/* The following functions are defined in builds.c. */

/* Makes a build for each command and combination of -L values, and fails on any mistake in them. */
build_list builds_list(struct pool *pool, const struct record_request *request);
/* Gives the builds their file stems, and fails if the directory has files of those names. */
void builds_name_files(struct pool *pool, build_list *builds, const char *directory);

/* The following functions are defined in shell.c. */

/* Tells whether the command, or a stage of its pipeline, sets a variable and runs nothing. */
bool command_only_assigns(struct pool *pool, const char *command);
/* Appends the executable files that a command names by path. Those found in PATH are left out. */
void command_add_programs(struct pool *pool, const char *command, string_list *programs);
/* Returns a shell with the option pipefail if the command has a pipeline, and otherwise NULL. */
const char *shell_for(struct session *session, const char *command);
/*
 * If a child that ran under pipefail died of SIGPIPE, sets `*shell` to NULL and returns true, and
 * the command must run again. pipefail would otherwise fail the harmless "yes | head".
 */
bool drop_pipefail(const char **shell, const struct child *child);

/* The following functions are defined in perf.c. */

/* Finds settings with which perf can record, or fails with what the user can do about it. */
void perf_probe(struct session *session);
/* Returns perf's command line up to "--", for one of `at_once` perfs that run together. */
string_list perf_arguments(struct pool *pool, const struct session *session, const char *path,
                           size_t at_once);
/* Waits for the child's perf to exit, and fails if the recording is incomplete. */
void perf_finish(struct child *child, const char *path);

/* The following functions are defined in setup.c. */

/* Runs each distinct set-up once. If one fails, so do all the builds that share it. */
void run_setups(struct session *session);

/* The following functions are defined in round.c. */

/* Runs a build alone and without perf. Under --lockstep, refuses one that would be mistimed. */
void warm_up(struct pool *pool, struct session *session, struct build *build);
/* Records one repeat of each active build. Freeing the pool ends whatever is still running. */
void run_round(struct pool *pool, struct session *session);

/* The following functions are defined in lockstep.c. */

/*
 * Runs a command to its end. Returns why lockstep would mistime it, as words that can follow "it",
 * or NULL if nothing suggests that.
 */
const char *lockstep_find_obstacle(struct pool *pool, struct child *child);
/*
 * Returns how many seconds a build runs at a time in lockstep, given its own duration and the mean
 * of all builds. The result is infinite if the mean is too short for two slices.
 */
double lockstep_slice(double own_seconds, double mean_seconds);
/* Runs a command for one slice. Returns true if it has ended, and otherwise pauses it. */
bool lockstep_run_slice(struct child *child, double seconds);

/* The following functions are defined in answers.c. */

/* Remarks on each build whose output differs from its baseline's, or that may have quit early. */
void compare_outputs(struct pool *pool, struct session *session);

/* The following functions are defined in schedule.c. */

/* Marks the builds that skip the next round. Returns false if there is to be no next round. */
bool schedule_next_round(struct session *session);
void remark_on_active_builds(struct session *session, const finding *remark);
