/* Finds and reads what MAQAO ONE View and QaaS leave in a directory. */
#pragma once

#include "read/readers.h"

/* Reads the one report, or all the experiments, in or below a directory. */
void maqao_read_directory(struct reading *reading, const char *directory);

/* Returns the page in a directory that ovdiff can read, or NULL. */
const char *page_find(struct pool *pool, const char *directory);
/* Tells whether that page is Compare Functions. */
bool page_compares(struct pool *pool, const char *directory);

/*
 * An experiment has its profiles in shared/lprof*_run_N, and their totals in shared/run_N. These
 * take the experiment, its shared directory, or one lprof directory.
 */
bool experiment_exists(struct pool *pool, const char *directory);
void experiment_read(struct reading *reading, const char *directory);
