#include "diff/row_order.h"

#include <endian.h>
#include <limits.h>

enum {
    DEEPEST_KEY = 256
};

int row_name_order(const struct row *a, const struct row *b)
{
    int order = strcmp(a->label, b->label);
    return order ? order : ORDER(b->is_listed, a->is_listed);
}

/*
 * A large profile has very many rows of equal weight and names that start alike, which makes qsort
 * slow. This is a three-way quicksort on 8 bytes of key at a time: the weight, then the name.
 */
struct item {
    uint64_t key;
    struct row *row;
};

static uint64_t name_key(const char *text)
{
    uint64_t key = 0;
    memcpy(&key, text, strnlen(text, sizeof key));
    return be64toh(key);
}

static void take_name_keys(struct item *items, size_t count, size_t depth)
{
    for (size_t i = 0; i < count; i++) {
        if (i + 16 < count) {
            __builtin_prefetch(items[i + 16].row);
            __builtin_prefetch(items[i + 8].row->label + depth);
        }
        items[i].key = name_key(items[i].row->label + depth);
    }
}

static void swap(struct item *a, struct item *b)
{
    struct item first = *a;
    *a = *b;
    *b = first;
}

static int by_name(const void *a, const void *b)
{
    return row_name_order(((const struct item *)a)->row, ((const struct item *)b)->row);
}

/* `depth` is 0 while the keys are weights, and then the length of the names that they reach. */
static void sort(struct item *items, size_t count, size_t depth)
{
    while (count > 1) {
        /* A scrambled place, so that no order of input is slow. */
        uint64_t pivot = items[(uint32_t)(count * 2654435761U) * (uint64_t)count >> 32].key;
        size_t below = 0, above;
        /* Both passes are free of branches, which would be mispredicted half of the time. */
        for (size_t i = 0; i < count; i++) {
            swap(&items[below], &items[i]);
            below += items[below].key < pivot;
        }
        if (below > count / 4) {
            sort(items, below, depth);
            items += below;
            count -= below;
            continue;
        }
        above = below;
        for (size_t i = below; i < count; i++) {
            swap(&items[above], &items[i]);
            above += items[above].key == pivot;
        }
        sort(items, below, depth);
        sort(items + above, count - above, depth);
        items += below;
        count = above - below;
        if (count > 1 && (depth > DEEPEST_KEY || (depth && !(pivot & UCHAR_MAX)))) {
            qsort(items, count, sizeof *items, by_name);
            return;
        }
        if (count > 1)
            take_name_keys(items, count, depth);
        depth += sizeof pivot;
    }
}

void rows_sort_heaviest_first(struct pool *pool, row_list *rows)
{
    struct item *items = pool_resize(pool, NULL, rows->count, sizeof *items);
    for (size_t i = 0; i < rows->count; i++) {
        /* Doubles from 0 up are in the order of their bits. */
        memcpy(&items[i].key, &rows->at[i]->weight, sizeof items[i].key);
        items[i] = (struct item){~items[i].key, rows->at[i]};
    }
    sort(items, rows->count, 0);
    for (size_t i = 0; i < rows->count; i++)
        rows->at[i] = items[i].row;
    pool_resize(pool, items, 0, 0);
}
