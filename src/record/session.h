/* The state of one call of ovdiff_record, which the files of this folder share. */
#pragma once

#include "record/builds.h"
#include "record/perf.h"
#include "record/store.h"

#include <signal.h>

struct session {
    struct pool *pool;
    ovdiff_options *options; /* The session changes this copy of the options. */
    ovdiff_record_progress *progress;
    void *progress_context;
    const sigset_t *held; /* These signals are blocked until all is cleaned up. */
    bool is_stopped;      /* The progress function has returned false. */

    build_list builds;
    struct store *store;
    struct perf perf;
    string_list pipefail_shell; /* It is empty until a pipeline needs it. */
    unsigned short random[3];   /* This is the state of nrand48. */
    uint64_t id;                /* It tells this recording's rounds from any other's. */

    size_t round, rounds_done; /* Round 0 is the warm-up. */
    struct pool *running;      /* It owns the builds that are running now, or is NULL. */
    /* The latest repeats each took this much longer than their commands. */
    double overhead_seconds;
    double timing_started_at, next_reading_at;
    ovdiff_record_status status; /* The progress function is given this. */
    double started_at, ends_at;  /* The end is an estimate, and is NaN at first. */
};

/* Reports progress, and fails with OVDIFF_ERROR_STOPPED if the caller or a signal asks for that. */
void session_tick(void *context);
struct watcher session_watcher(struct session *session);
/* These give the caller a text for the terminal, the only place for a program's own output. */
void session_tell_error(struct session *session, const char *message);
void session_tell_difference(struct session *session, const char *message);

/* Returns the shell for a command: one with pipefail, if the command has a pipeline. */
string_list session_shell_for(struct session *session, const char *command);
/*
 * pipefail also fails "yes | head", where a reader merely had enough. If that has happened, this
 * goes back to the plain shell and returns true: the command has to run again.
 */
bool drop_pipefail(string_list *shell, const struct child *child);

/* Runs each distinct set-up once. The builds of one that fails are marked as failed. */
void run_setups(struct session *session);
/* Runs a build alone and without perf. */
void warm_up(struct session *session, struct build *build);
/* Records one repeat of each build that has neither failed nor settled. */
void run_round(struct session *session);
/* Marks the builds that sit out the next round. Returns false if there is to be none. */
bool schedule_next_round(struct session *session);
/* Leaves a remark on each build that needed more rounds. */
void remark_on_unsettled(struct session *session, const finding *remark);
/* Leaves a remark on each build whose output differs from its baseline's. */
void compare_answers(struct session *session);
