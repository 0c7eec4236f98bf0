#include "base/pool.h"

#include "base/limits.h"
#include "base/utf8.h"

#include <locale.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_CHUNK = 2048,
    LARGEST_CHUNK = MEBIBYTE,
    HUGE_BLOCK = 2 * MEBIBYTE
};

struct pool {
    struct pool *parent, *children, *next, **link;
    struct block *blocks;
    struct deferred *deferred;
    char *spare;
    size_t spare_size, chunk_size;
    /* `trap` and the later members describe a whole tree of pools, and are set only in its root. */
    struct trap *trap;
    const char *limited_path;
    size_t held, most_held;
    void *attachment;
};

static struct pool *root_of(struct pool *pool)
{
    while (pool->parent)
        pool = pool->parent;
    return pool;
}

struct block {
    struct block *next, **link;
    size_t size;
    alignas(max_align_t) char memory[];
};

struct deferred {
    struct deferred *next;
    void (*release)(void *);
    void *resource;
};

static void leave_parent(struct pool *pool)
{
    if (pool->link && (*pool->link = pool->next))
        pool->next->link = pool->link;
}

void pool_adopt(struct pool *parent, struct pool *child)
{
    leave_parent(child);
    child->parent = parent;
    child->link = &parent->children;
    if ((child->next = parent->children))
        child->next->link = &child->next;
    parent->children = child;
}

struct pool *pool_new_tree(struct pool *pool)
{
    struct pool *root = calloc(1, sizeof *root);
    if (!root)
        pool_fail_memory(pool);
    return root;
}

struct pool *pool_child(struct pool *parent)
{
    struct pool *child = pool_new_tree(parent);
    pool_adopt(parent, child);
    return child;
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    for (struct pool *child = pool->children, *next; child; child = next) {
        next = child->next;
        pool_free(child);
    }
    for (struct deferred *deferred = pool->deferred; deferred; deferred = deferred->next)
        deferred->release(deferred->resource);
    struct pool *root = root_of(pool);
    for (struct block *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        root->held -= block->size;
        free(block);
    }
    leave_parent(pool);
    free(pool);
}

void pool_limit(struct pool *root, const char *path, size_t shares)
{
    root->limited_path = path;
    root->most_held = LIMIT_INPUT_MEMORY_MIB * MEBIBYTE / shares;
}

void **pool_attachment(struct pool *pool)
{
    return &root_of(pool)->attachment;
}

void pool_defer(struct pool *pool, void (*release)(void *), void *resource)
{
    struct deferred *deferred = POOL_NEW(pool, struct deferred);
    *deferred = (struct deferred){pool->deferred, release, resource};
    pool->deferred = deferred;
}

static void close_descriptor(void *resource)
{
    const int *descriptor = resource;
    if (*descriptor >= 0)
        close(*descriptor);
}

int *pool_descriptor(struct pool *pool)
{
    int *descriptor = POOL_NEW(pool, int);
    *descriptor = -1;
    pool_defer(pool, close_descriptor, descriptor);
    return descriptor;
}

static size_t checked_size(struct pool *pool, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        pool_fail_memory(pool);
    return bytes;
}

static void charge(struct pool *pool, size_t old_size, size_t new_size)
{
    struct pool *root = root_of(pool);
    root->held += new_size - old_size;
    if (root->limited_path && root->held > root->most_held)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: it takes more memory than the limit of %d MiB",
                  root->limited_path, LIMIT_INPUT_MEMORY_MIB);
}

/* Random access to a large table takes half as long if the table lies in huge pages. */
static void ask_for_huge_pages(struct block *block, size_t size)
{
    size_t offset = (uintptr_t)block % (size_t)getpagesize();
    if (size >= HUGE_BLOCK)
        madvise((char *)block - offset, offset + sizeof *block + size, MADV_HUGEPAGE);
}

static void *link_block(struct pool *pool, struct block *block, size_t size, bool is_new)
{
    if (!block)
        pool_fail_memory(pool);
    ask_for_huge_pages(block, size);
    if (is_new) {
        block->next = pool->blocks;
        block->link = &pool->blocks;
    }
    block->size = size;
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
    return block->memory;
}

void *pool_resize(struct pool *pool, void *memory, size_t count, size_t size)
{
    size_t bytes = checked_size(pool, count, size);
    struct block *block =
        memory ? (struct block *)(void *)((char *)memory - offsetof(struct block, memory)) : NULL;
    charge(pool, block ? block->size : 0, bytes);
    if (bytes)
        return link_block(pool, realloc(block, sizeof *block + bytes), bytes, !memory);
    if (block && (*block->link = block->next))
        block->next->link = block->link;
    free(block);
    return NULL;
}

static void *zeroed_block(struct pool *pool, size_t bytes)
{
    charge(pool, 0, bytes);
    return link_block(pool, calloc(1, sizeof(struct block) + bytes), bytes, true);
}

/* Objects fill a chunk from the front and strings from the back, so strings need no padding. */
static void *take(struct pool *pool, size_t bytes, bool aligned)
{
    if (bytes > pool->spare_size || !pool->spare) {
        if (bytes > pool->chunk_size / 4 && bytes > FIRST_CHUNK / 4)
            return zeroed_block(pool, bytes);
        size_t size = pool->chunk_size ? 2 * pool->chunk_size : FIRST_CHUNK;
        pool->chunk_size = size < LARGEST_CHUNK ? size : LARGEST_CHUNK;
        pool->spare = zeroed_block(pool, pool->chunk_size);
        pool->spare_size = pool->chunk_size;
    }
    pool->spare_size -= bytes;
    if (!aligned)
        return pool->spare + pool->spare_size;
    pool->spare += bytes;
    return pool->spare - bytes;
}

void *pool_alloc(struct pool *pool, size_t count, size_t size)
{
    size_t mask = alignof(max_align_t) - 1;
    return take(pool, (checked_size(pool, count, size) + mask) & ~mask, true);
}

char *pool_copy(struct pool *pool, const char *text, size_t length)
{
    char *copy = take(pool, length + 1, false);
    return length ? memcpy(copy, text, length) : copy;
}

char *pool_vprintf(struct pool *pool, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, again);
    va_end(again);
    if (length < 0)
        pool_fail_memory(pool);
    if ((size_t)length < sizeof small)
        return pool_copy(pool, small, (size_t)length);
    char *text = take(pool, (size_t)length + 1, false);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *pool_printf(struct pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = pool_vprintf(pool, format, arguments);
    va_end(arguments);
    return text;
}

/* Each pool_try sets a trap, which is the place to which a failure in its work will longjmp. */
struct trap {
    jmp_buf jump;
    ovdiff_error *error;
};

static void report_no_memory(ovdiff_error *error)
{
    if (error)
        *error = (ovdiff_error){.kind = OVDIFF_ERROR_MEMORY, .message = "out of memory"};
}

static bool run_trapped(struct trap *trap, struct pool *pool, pool_work *work, void *context)
{
    if (setjmp(trap->jump))
        return false;
    work(pool, context);
    return true;
}

bool pool_try(struct pool *pool, pool_work *work, void *context, ovdiff_error *error)
{
    struct pool *root = root_of(pool);
    struct trap *outer = root->trap;
    locale_t plain = outer ? (locale_t)0 : newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!outer && !plain) {
        report_no_memory(error);
        return false;
    }
    locale_t callers = plain ? uselocale(plain) : (locale_t)0;
    struct trap trap;
    trap.error = error;
    root->trap = &trap;
    bool done = run_trapped(&trap, pool, work, context);
    root->trap = outer;
    if (plain) {
        uselocale(callers);
        freelocale(plain);
    }
    return done;
}

struct loan {
    struct pool *borrowed;
    pool_work *work;
    void *context;
};

static void work_on_loan(struct pool *pool, void *context)
{
    struct loan *loan = context;
    loan->borrowed->trap = root_of(pool)->trap;
    loan->work(loan->borrowed, loan->context);
}

bool pool_try_borrowing(struct pool *pool, struct pool *borrowed, pool_work *work, void *context,
                        ovdiff_error *error)
{
    bool done = pool_try(pool, work_on_loan, &(struct loan){borrowed, work, context}, error);
    borrowed->trap = NULL;
    return done;
}

struct pool *pool_build(pool_work *work, void *context, ovdiff_error *error)
{
    struct pool *root = calloc(1, sizeof *root);
    if (!root)
        report_no_memory(error);
    else if (pool_try(root, work, context, error))
        return root;
    pool_free(root);
    return NULL;
}

bool pool_run(pool_work *work, void *context, ovdiff_error *error)
{
    struct pool *root = pool_build(work, context, error);
    bool done = root;
    pool_free(root);
    return done;
}

void pool_raise(struct pool *pool, const ovdiff_error *error)
{
    struct trap *trap = root_of(pool)->trap;
    if (trap->error)
        *trap->error = *error;
    longjmp(trap->jump, 1);
}

void pool_fail(struct pool *pool, ovdiff_error_kind kind, const char *format, ...)
{
    ovdiff_error error = {.kind = kind};
    char message[sizeof error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    utf8_escape(error.message, sizeof error.message, span_of(message), ESCAPE_CONTROLS);
    pool_raise(pool, &error);
}

void pool_fail_memory(struct pool *pool)
{
    ovdiff_error error;
    report_no_memory(&error);
    pool_raise(pool, &error);
}
