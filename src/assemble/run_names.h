/* Gives every run a name that is short and its own. */
#pragma once

#include "model/runs.h"

/* Sets each `name` to the shortest tail of the label that tells the runs apart. */
void run_names_shorten(struct pool *pool, struct run *runs, size_t count);
/* The same for the runs of all inputs, with equal labels told apart by their files. */
void run_names_settle(struct pool *pool, run_list *runs);
/* A short name of its own for each input: "mon" and "tue" for mon/t.txt and tue/t.txt. */
const char **run_names_of_inputs(struct pool *pool, const string_list *paths);
