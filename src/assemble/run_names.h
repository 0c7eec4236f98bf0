/* Gives every run a name that is short and its own. All naming of runs goes through here. */
#pragma once

#include "model/runs.h"

/* Names the runs of one input among themselves. */
void run_names_within_input(struct pool *pool, run_list *runs);
/* Names the runs of all inputs. Where two inputs use one name, their files tell them apart. */
void run_names_settle(struct pool *pool, run_list *runs);
/* Returns a short name for each input: "mon" and "tue" for mon/t.txt and tue/t.txt. */
const char **run_names_of_inputs(struct pool *pool, const string_list *paths);

/*
 * Returns a different name for each command. They come from `given`, a list with commas, unless it
 * is NULL: then "./app_gcc -s 30" and "./app_icx -s 30" become app_gcc and app_icx.
 */
const char **run_names_of_commands(struct pool *pool, const char *const *commands, size_t count,
                                   const char *given);
/*
 * Returns a different name for each list, made of the values that differ: "gcc_O2" or "gcc
 * threads=4". It first shortens the values of COMMAND_PARAMETER in the lists, as commands are.
 */
const char **run_names_of_parameters(struct pool *pool, parameter_list *lists, size_t count);
