/* A build is a command with one value for each parameter. Each build becomes a run. */
#pragma once

#include "model/runs.h"
#include "options/options.h"
#include "read/recording/stamp.h"
#include "record/output.h"

struct repeat {
    const char *path; /* The recording is in this file. */
    struct stamp stamp;
};

struct build {
    const char *name;
    const char *command, *setup, *check; /* The last two may be NULL. */
    /* These two are for the report, so the values of secret parameters are masked in them. */
    const char *shown_command;
    parameter_list parameters;

    /* The rest is filled in as the build is measured. */
    string_list shell;
    VEC(struct repeat) repeats;
    double seconds, cpu_seconds; /* The latest execution took this long. */
    double cpu_seconds_alone;
    struct program_output output;
    const char *lockstep_obstacle; /* It says why lockstep would mistime the build, or is NULL. */
    finding_list remarks;
    bool failed, is_settled;
    bool rows_need_more; /* Its wall time may be precise, but what its recordings show is not. */
    bool is_suspect;     /* In the latest round it seemed to advance while it was paused. */
};

typedef VEC(struct build) build_list;

/* Multiplies the commands by the parameter lists. It fails for any mistake that shows in them. */
build_list builds_list(struct pool *pool, const char *const *commands, size_t count,
                       const ovdiff_options *options);

#define BUILD_REMARK(pool, build, kind, ...)                                                       \
    findings_add(pool, &(build)->remarks, FINDING(kind, NO_INDEX, __VA_ARGS__))
