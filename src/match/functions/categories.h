/* Names the built-in categories of functions that other stages treat specially. */
#pragma once

#define CATEGORY_APPLICATION "application"
#define CATEGORY_OPENMP "openmp"
#define CATEGORY_MPI "mpi"
#define CATEGORY_MATH "math"
#define CATEGORY_MEMORY "memory"
#define CATEGORY_KERNEL "kernel"
#define CATEGORY_SYSTEM "system"
#define CATEGORY_UNKNOWN "unknown"
