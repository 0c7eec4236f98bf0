/*
 * A pool owns memory, resources such as files, and child pools, and frees them all together. A pool
 * and its descendants form a tree, which one thread uses at a time. A failure does a longjmp to the
 * tree's nearest pool_try, so other code checks no allocation and must hold nothing outside a pool.
 */
#pragma once

#include <ovdiff/ovdiff.h>
#include <stdarg.h>
#include <stdnoreturn.h>

#define PRINTF_LIKE(format_at, arguments_at)                                                       \
    __attribute__((format(printf, format_at, arguments_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct pool;
typedef void pool_work(struct pool *pool, void *context);

/* Runs `work` in a new root pool and returns that pool. On failure it frees it and returns NULL. */
struct pool *pool_build(pool_work *work, void *context, ovdiff_error *error);
/* Runs `work` in a temporary root pool, and returns false if it failed. */
bool pool_run(pool_work *work, void *context, ovdiff_error *error);
/* Runs `work` in the C locale, and returns false if it failed. The pool is kept either way. */
bool pool_try(struct pool *pool, pool_work *work, void *context, ovdiff_error *error);

/*
 * Runs `work` in `borrowed`, the root of another tree, such as a cache that threads take turns
 * with. `pool` is the caller's own. A failure in either tree is caught, and false is returned.
 */
bool pool_try_borrowing(struct pool *pool, struct pool *borrowed, pool_work *work, void *context,
                        ovdiff_error *error);

noreturn void pool_fail(struct pool *pool, ovdiff_error_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
noreturn void pool_fail_memory(struct pool *pool);
noreturn void pool_raise(struct pool *pool, const ovdiff_error *error);

struct pool *pool_child(struct pool *parent);
/* Makes a root pool, which the caller must free. Lack of memory is reported through `pool`. */
struct pool *pool_new_tree(struct pool *pool);
void pool_adopt(struct pool *parent, struct pool *child);
void pool_free(struct pool *pool);
/*
 * Makes a tree's allocations fail, with an error that names `path`, once it holds more than the
 * memory limit for one input divided by `shares`. Trees that read one input in parallel pass their
 * number as `shares`.
 */
void pool_limit(struct pool *root, const char *path, size_t shares);
/*
 * Returns a pointer variable, initially NULL, that all pools of a tree share. It takes the place of
 * a global, for state that any code with a pool must reach, such as the list of opened files.
 */
void **pool_attachment(struct pool *pool);
/* Calls `release` when the pool is freed. Deferring can fail, so defer first and acquire second. */
void pool_defer(struct pool *pool, void (*release)(void *), void *resource);
/* Returns a variable for a file descriptor, which starts as -1 and is closed with the pool. */
int *pool_descriptor(struct pool *pool);

/* Returns zeroed memory. */
void *pool_alloc(struct pool *pool, size_t count, size_t size);
#define POOL_NEW(pool, type) ((type *)pool_alloc(pool, 1, sizeof(type)))
#define POOL_ARRAY(pool, type, count) ((type *)pool_alloc(pool, count, sizeof(type)))

/*
 * Works like realloc, and does not zero. `memory` must be NULL or come from pool_resize, never from
 * pool_alloc. A size of 0 frees the memory at once.
 */
void *pool_resize(struct pool *pool, void *memory, size_t count, size_t size);

char *pool_copy(struct pool *pool, const char *text, size_t length);
char *pool_printf(struct pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);
char *pool_vprintf(struct pool *pool, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
