/* Provides growable arrays whose memory belongs to a pool. A zeroed array is empty. */
#pragma once

#include "base/pool.h"

#include <stdlib.h>
#include <string.h>

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

#define VEC_RESERVE(pool, vec, needed)                                                             \
    ((vec).at = vec_reserve(pool, (vec).at, &(vec).capacity, needed, sizeof *(vec).at))

#define VEC_PUSH(pool, vec, ...)                                                                   \
    (VEC_RESERVE(pool, vec, (vec).count + 1), (vec).at[(vec).count] = (__VA_ARGS__),               \
     (void)(vec).count++)

/* Appends the items of another array. */
#define VEC_APPEND(pool, vec, more)                                                                \
    do {                                                                                           \
        VEC_EACH (appended, more)                                                                  \
            VEC_PUSH(pool, vec, *appended);                                                        \
    } while (0)

/* Appends zeroed items until the array has at least `needed` of them. */
#define VEC_EXTEND(pool, vec, needed)                                                              \
    (VEC_RESERVE(pool, vec, needed), vec_extend((vec).at, &(vec).count, needed, sizeof *(vec).at))

#define VEC_LAST(vec) ((vec).at[(vec).count - 1])

#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__((vec).at + 0)(item) = (vec).at; (item) && (item) < (vec).at + (vec).count;     \
         (item)++)

#define VEC_SORT(vec, compare)                                                                     \
    ((vec).count > 1 ? qsort((vec).at, (vec).count, sizeof *(vec).at, compare) : (void)0)

/* Gives -1, 0 or 1, as qsort's comparison functions must. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef VEC(const char *) string_list;
typedef VEC(uint32_t) id_list;

static inline void id_list_reverse(id_list *ids)
{
    for (size_t low = 0, high = ids->count; low + 1 < high; low++, high--) {
        uint32_t id = ids->at[low];
        ids->at[low] = ids->at[high - 1];
        ids->at[high - 1] = id;
    }
}

static inline void *vec_reserve(struct pool *pool, void *items, size_t *capacity, size_t needed,
                                size_t size)
{
    if (needed <= *capacity && items)
        return items;
    size_t grown = *capacity + *capacity / 2 + 8;
    grown = grown > needed ? grown : needed;
    items = pool_resize(pool, items, grown, size);
    *capacity = grown;
    return items;
}

static inline void vec_extend(void *items, size_t *count, size_t needed, size_t size)
{
    if (needed > *count) {
        memset((char *)items + *count * size, 0, (needed - *count) * size);
        *count = needed;
    }
}
