/* What reading yields: named runs, each with one profile per repeat, over shared symbols. */
#pragma once

#include "model/profile.h"
#include "model/symbols.h"

/* The version of the JSON form of these runs, which later releases must still read. */
#define SAVED_FORMAT_VERSION 1

/* Why a run should be the baseline, where the user names none. The strongest claim wins. */
enum baseline_claim {
    CLAIM_NONE,
    CLAIM_BY_PATH, /* its path ends in the name that a tool gives its reference build */
    CLAIM_BY_NAME, /* it has that name */
    CLAIM_SAVED    /* it was the baseline of the saved result that it comes from */
};

/* A setting that a run was built or started with, such as cc=gcc. A value is always text. */
struct parameter {
    const char *name, *value;
};

typedef VEC(struct parameter) parameter_list;

struct run {
    const char *name;
    const char *label;  /* as the input has it, or the input's path */
    const char *origin; /* the input's path */
    const char *given;  /* the NAME= of its input, or NULL */
    bool name_is_final; /* not a path that may be shortened */
    bool is_timing;     /* it has a wall time and no rows, and may only describe another run */
    enum baseline_claim baseline_claim;
    /* An input of several runs is a campaign. Both are NULL for a run that came alone. */
    const char *campaign; /* the input's NAME=, or the shortest tail of its path that is its own */
    const char *build;    /* the run's name within it */
    parameter_list parameters; /* in the order in which they were given */
    VEC(struct profile *) repeats;
};

typedef VEC(struct run) run_list;

struct ovdiff_profiles {
    struct pool *pool;
    struct symbols *symbols;
    run_list runs;
};

bool run_failed(const struct run *run);
bool run_has_trait(const struct run *run, enum trait trait);
/* From the first repeat that has it. */
const char *run_fact(const struct run *run, enum fact fact);
/* Puts the figure of every repeat that has it in `values`, and returns how many did. */
size_t run_figures(const struct run *run, enum figure figure, double *values);
/* The median over those repeats. */
double run_figure(const struct run *run, enum figure figure);

/* Copies a parameter into the list, where it replaces one of the same name. */
void parameters_set(struct pool *pool, parameter_list *parameters, struct span name,
                    struct span value);
/* Returns the value of that name in the list, or NULL. */
const char *parameters_get(const parameter_list *parameters, const char *name);
/*
 * Returns the value of a run's parameter, or NULL. "threads" and "processes" are also known where
 * the input measured them.
 */
const char *run_parameter(struct pool *pool, const struct run *run, const char *name);
