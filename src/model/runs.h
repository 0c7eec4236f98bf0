/* A run is one build of the program, with a name and a profile for each repeat. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

/* Saved JSON states this format version. Every later release must still read it. */
#define SAVED_FORMAT_VERSION 1

/*
 * A history compares its newest point with a run that is made up of earlier points. Reports and
 * saved JSON give that run this name.
 */
#define LEVEL_TITLE "the level before"

/*
 * A claim is a reason to take a run as the baseline if the user names none. A claim later in this
 * list beats an earlier one.
 */
enum baseline_claim {
    CLAIM_NONE,
    CLAIM_BY_PATH, /* The run's path ends in orig_default, QaaS's name for its reference build. */
    CLAIM_BY_NAME, /* The run is named orig_default, as QaaS names its reference build. */
    CLAIM_SAVED    /* The run was the baseline of the saved result that it comes from. */
};

/* A parameter is a setting that a run was built or started with, such as cc=gcc. */
struct parameter {
    const char *name, *value;
};

typedef VEC(struct parameter) parameter_list;

/*
 * When several commands are each run with the same parameter values, as under -L, the runs get one
 * more parameter of this name, which holds the command and so tells them apart.
 */
#define COMMAND_PARAMETER "command"

/* Tells assemble/ what to make a run's name from. */
enum run_naming {
    NAMED_BY_PATH,       /* The name is the shortest end of the path that tells runs apart. */
    NAMED_BY_LABEL,      /* The name is the label that the input itself gives the run. */
    NAMED_BY_PARAMETERS, /* The name lists the parameter values that differ between runs. */
    NAMED_BY_USER        /* The user gave the input as NAME=FILE. */
};

/*
 * A reader fills in the members from `label` on, and assemble/ then sets the earlier ones. Only
 * saved JSON also supplies `campaign` and `build`.
 */
struct run {
    const char *name;   /* Reports show the run's name, which is unique. */
    const char *origin; /* A run's origin is the path of the input that held it. */
    /*
     * Runs from one input form a campaign, named after that input, unless saved JSON gives their
     * campaigns.
     */
    const char *campaign;
    const char *build; /* The build is the run's name within its campaign, or NULL. */
    /* `is_alone` is set if the run's input holds no other run and names no campaign. */
    bool is_alone;
    /* The label is the input's own name for the run, or else the input's path. */
    const char *label;
    enum run_naming naming;
    bool is_timing; /* A timing, as from hyperfine, has only wall times and no rows. */
    enum baseline_claim baseline_claim;
    parameter_list parameters;
    const char *saved_by, *saved_scale; /* Saved JSON remembers its --by and --scale, if any. */
    VEC(struct profile *) repeats;
};

typedef VEC(struct run) run_list;

struct ovdiff_profiles {
    struct pool *pool;
    struct symbols *symbols;
    run_list runs;
};

/* If an input has runs that could not be compared, a remark lists their names under this key. */
#define LEFT_OUT_KEY "left_out"

bool run_failed(const struct run *run);
bool run_has_remark(const struct run *run, const char *kind);
bool run_has_trait(const struct run *run, enum trait trait);
/* Returns the names of any runs that were left out of the input that this run is from, or NULL. */
const char *run_left_out(const struct run *run);
/* Returns the fact from the first repeat that has it, or NULL. */
const char *run_fact(const struct run *run, enum fact fact);
/* Returns a figure's median over the repeats that have it, or NaN if none has. */
double run_figure(const struct run *run, enum figure figure);
double run_median(const struct run *run, double (*value_of)(const struct profile *));
/*
 * Returns the running time of all threads together, as a median over the repeats. If the input does
 * not give it, every thread is taken to have run for as long as the busiest one.
 */
double run_active_time(const struct run *run);

/* Copies a parameter into the list, where it replaces one of the same name. */
void parameters_set(struct pool *pool, parameter_list *parameters, struct span name,
                    struct span value);
void parameters_copy(struct pool *pool, parameter_list *parameters, const parameter_list *more);
/* Returns the value of the named parameter, or NULL if the list lacks it. */
const char *parameters_get(const parameter_list *parameters, const char *name);
/*
 * Returns the value of a run's parameter, or NULL. "threads" and "processes" are also known where
 * the input measured them.
 */
const char *run_parameter(struct pool *pool, const struct run *run, const char *name);
