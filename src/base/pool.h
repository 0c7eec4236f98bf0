/*
 * Memory and failure. A pool owns memory, resources and child pools, and frees them together.
 * A failure jumps to the nearest pool_try on the pool's tree, so the code between holds nothing
 * that a pool does not own and checks no allocation. One tree belongs to one thread at a time.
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

/* Runs `work` in a new tree. Returns its root, or NULL with everything freed. */
struct pool *pool_build(pool_work *work, void *context, ovdiff_error *error);
/* Runs `work` in a new tree, and frees that tree afterwards. */
bool pool_run(pool_work *work, void *context, ovdiff_error *error);
/* Runs `work`, in the C locale, in a pool that exists. */
bool pool_try(struct pool *pool, pool_work *work, void *context, ovdiff_error *error);

/* Runs `work` in another tree that no thread is using, and catches the failures of both. */
bool pool_try_borrowing(struct pool *pool, struct pool *borrowed, pool_work *work, void *context,
                        ovdiff_error *error);

noreturn void pool_fail(struct pool *pool, ovdiff_error_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
noreturn void pool_fail_memory(struct pool *pool);
noreturn void pool_raise(struct pool *pool, const ovdiff_error *error);

struct pool *pool_child(struct pool *parent);
/* Makes an empty tree, which the caller frees. If there is no memory for it, `pool` fails. */
struct pool *pool_new_tree(struct pool *pool);
void pool_adopt(struct pool *parent, struct pool *child);
void pool_free(struct pool *pool);
/* Makes the tree fail, naming `path`, once it holds more than one input may. */
void pool_limit(struct pool *root, const char *path);
/* Sets a lower limit, for one of `shares` trees that read an input together. */
void pool_limit_share(struct pool *root, const char *path, size_t shares);
/* Returns the address of one pointer that the whole tree shares, and that starts as NULL. */
void **pool_attachment(struct pool *pool);
/* Calls `release` when the pool is freed. Defer first, then acquire: deferring can fail. */
void pool_defer(struct pool *pool, void (*release)(void *), void *resource);

/* Returns zeroed memory. */
void *pool_alloc(struct pool *pool, size_t count, size_t size);
#define POOL_NEW(pool, type) ((type *)pool_alloc(pool, 1, sizeof(type)))
#define POOL_ARRAY(pool, type, count) ((type *)pool_alloc(pool, count, sizeof(type)))

/* Works like realloc, on blocks that came from this function. A size of 0 frees the block. */
void *pool_resize(struct pool *pool, void *memory, size_t count, size_t size);

char *pool_copy(struct pool *pool, const char *text, size_t length);
char *pool_printf(struct pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);
char *pool_vprintf(struct pool *pool, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
