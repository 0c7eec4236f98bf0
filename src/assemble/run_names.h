/* Gives every run a name that is short and unique. All naming of runs goes through here. */
#pragma once

#include "model/runs.h"

/* Gives the runs of one input names that are unique within that input. */
void run_names_within_input(struct pool *pool, run_list *runs);
/*
 * Gives the runs of all inputs their final names. A name that two inputs use gets a prefix from its
 * input's path, unless the user chose the name.
 */
void run_names_across_inputs(struct pool *pool, run_list *runs);
/* Returns a short name for each input: "mon" and "tue" for mon/t.txt and tue/t.txt. */
const char **run_names_of_inputs(struct pool *pool, const string_list *paths);
/* Returns app_gcc and app_icx for "./app_gcc -s 30" and "./app_icx -s 30". */
const char **run_names_of_commands(struct pool *pool, const string_list *commands);
/*
 * Returns a name for each list of parameters, made of the values that differ between the lists:
 * "gcc_O2" or "gcc threads=4". Commands among the values are shortened, in the lists too.
 */
const char **run_names_of_parameters(struct pool *pool, parameter_list *lists, size_t count);
