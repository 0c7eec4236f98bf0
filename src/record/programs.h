/* The executable files that a command names by their paths. Those found in PATH are left out. */
#pragma once

#include "base/vec.h"

string_list programs_of(struct pool *pool, const char *command);
uint64_t program_hash(struct pool *pool, const char *path);

/*
 * Where a program lies in physical memory changes its speed, so much that one of two equal copies
 * can be several percent slower for as long as it stays in the page cache. This reads the programs
 * in afresh, which turns that bias into noise that the rounds measure.
 */
void programs_reload(struct pool *pool, const string_list *paths);
