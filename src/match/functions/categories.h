/* What kind of work a function does, and whether it is waiting. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

#define CATEGORY_APPLICATION "application"
#define CATEGORY_OPENMP "openmp"
#define CATEGORY_MPI "mpi"
#define CATEGORY_MATH "math"
#define CATEGORY_MEMORY "memory"
#define CATEGORY_KERNEL "kernel"
#define CATEGORY_SYSTEM "system"
#define CATEGORY_UNKNOWN "unknown"

/* Returns the category of a library's file name, or NULL if it is not a known one. */
const char *category_of_library(struct span file);

/* The rules for symbols, indexed for speed. */
struct symbol_rules;

struct symbol_rules *symbol_rules_new(struct pool *pool);
/* Returns the category of a function of libc or of a statically linked runtime, or NULL. */
const char *category_of_symbol(const struct symbol_rules *rules, const char *name);
bool symbol_is_waiting(const struct symbol_rules *rules, const char *name);
