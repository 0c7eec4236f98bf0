/* What reading yields: named runs, each with one profile per repeat, over shared symbols. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

/* This is the version of the JSON form of runs, which later releases must still read. */
#define SAVED_FORMAT_VERSION 1

/* A history compares its newest point with a campaign of this name, which JSON keeps. */
#define LEVEL_TITLE "the level before"

/* Why a run should be the baseline, where the user names none. The strongest claim wins. */
enum baseline_claim {
    CLAIM_NONE,
    CLAIM_BY_PATH, /* Its path ends in the name that QaaS gives its reference build. */
    CLAIM_BY_NAME, /* It has that name. */
    CLAIM_SAVED    /* It was the baseline of the saved result that it comes from. */
};

/* A setting that a run was built or started with, such as cc=gcc. A value is always text. */
struct parameter {
    const char *name, *value;
};

typedef VEC(struct parameter) parameter_list;

/* A sweep of several commands has this parameter too, so that no two runs have the same values. */
#define COMMAND_PARAMETER "command"

/* This tells assemble/run_names.c what to make a run's name from. */
enum run_naming {
    NAMED_BY_PATH,       /* The label is a path, of which the name is the shortest useful tail. */
    NAMED_BY_LABEL,      /* The input named the run. */
    NAMED_BY_PARAMETERS, /* The run is a point of a scan, and the values that differ name it. */
    NAMED_BY_USER        /* The input had a NAME=, which is also the run's campaign. */
};

/* A reader sets `label`, `naming` and what follows it. The other names come from assemble/. */
struct run {
    const char *name;     /* It is unique, and reports show it. */
    const char *origin;   /* This is the path of its input. */
    const char *campaign; /* This is the short name of its input. */
    const char *build;    /* Its name within the input is NULL if only a path names it. */
    bool is_alone;        /* Its input held no other run, and named no campaign. */
    /* The label is the input's own name for the run, or else the input's path. */
    const char *label;
    enum run_naming naming;
    bool is_timing; /* It has wall times and no rows, which may belong to a profiled run. */
    enum baseline_claim baseline_claim;
    parameter_list parameters;
    const char *saved_by, *saved_scale; /* A saved result has these options, or NULL. */
    VEC(struct profile *) repeats;
};

typedef VEC(struct run) run_list;

struct ovdiff_profiles {
    struct pool *pool;
    struct symbols *symbols;
    run_list runs;
};

/* A remark with this key names runs that the inputs hold and the comparison does not. */
#define LEFT_OUT_KEY "left_out"

bool run_failed(const struct run *run);
bool run_has_remark(const struct run *run, const char *kind);
bool run_has_trait(const struct run *run, enum trait trait);
/* Returns the names of the runs that a remark on this one says were left out, or NULL. */
const char *run_left_out(const struct run *run);
/* Returns the fact from the first repeat that has it, or NULL. */
const char *run_fact(const struct run *run, enum fact fact);
/* These return the median over the repeats that have a value, or NaN if none has. */
double run_figure(const struct run *run, enum figure figure);
double run_median(const struct run *run, double (*value_of)(const struct profile *));
/*
 * Returns the median of the seconds for which its threads ran, summed over them. Where the input
 * does not say how long they were active, all count as the busiest.
 */
double run_active_time(const struct run *run);

/* Copies a parameter into the list, where it replaces one of the same name. */
void parameters_set(struct pool *pool, parameter_list *parameters, struct span name,
                    struct span value);
void parameters_copy(struct pool *pool, parameter_list *parameters, const parameter_list *more);
/* Returns the value of that name in the list, or NULL. */
const char *parameters_get(const parameter_list *parameters, const char *name);
/*
 * Returns the value of a run's parameter, or NULL. "threads" and "processes" are also known where
 * the input measured them.
 */
const char *run_parameter(struct pool *pool, const struct run *run, const char *name);
