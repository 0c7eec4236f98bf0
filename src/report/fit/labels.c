#include "report/fit/labels.h"

#include "base/text.h"
#include "report/fit/abridge.h"

enum {
    LONGEST_IN_A_SENTENCE = 72,
    ROWS_IN_SENTENCES = 200
};

/* One of the distinct names, which are sorted, so that those which start alike are neighbours. */
struct sorted_name {
    const char *name, *printable, *label;
    size_t position; /* among the names as given */
    uint32_t shared; /* how many bytes it starts with that the name before it does too */
    /* The nearest name on each side whose `shared` is smaller, or NO_INDEX. */
    uint32_t smaller_before, smaller_after;
};

typedef VEC(struct sorted_name) sorted_names;

static int in_byte_order(const void *first, const void *second)
{
    const struct sorted_name *a = first, *b = second;
    int order = strcmp(a->printable, b->printable);
    return order ? order : strcmp(a->name, b->name);
}

static void link_neighbours(sorted_names *sorted)
{
    struct sorted_name *at = sorted->at;
    for (uint32_t i = 0; i < sorted->count; i++) {
        while (i && at[i].printable[at[i].shared] &&
               at[i].printable[at[i].shared] == at[i - 1].printable[at[i].shared])
            at[i].shared++;
        uint32_t before = i ? i - 1 : NO_INDEX;
        while (before != NO_INDEX && at[before].shared >= at[i].shared)
            before = at[before].smaller_before;
        at[i].smaller_before = before;
    }
    for (uint32_t i = (uint32_t)sorted->count; i--;) {
        uint32_t after = i + 1 < sorted->count ? i + 1 : NO_INDEX;
        while (after != NO_INDEX && at[after].shared >= at[i].shared)
            after = at[after].smaller_after;
        at[i].smaller_after = after;
    }
}

/* Fills `index_of`, beside the names, with where each is in the result. */
static sorted_names sort_names(struct pool *pool, const string_list *names, const char **printable,
                               size_t *index_of)
{
    sorted_names sorted = {0};
    for (size_t i = 0; i < names->count; i++)
        VEC_PUSH(
            pool, sorted,
            (struct sorted_name){.name = names->at[i], .printable = printable[i], .position = i});
    VEC_SORT(sorted, in_byte_order);
    size_t distinct = 0;
    VEC_EACH (name, sorted) {
        if (!distinct || in_byte_order(name, &sorted.at[distinct - 1]))
            sorted.at[distinct++] = *name;
        index_of[name->position] = distinct - 1;
    }
    sorted.count = distinct;
    link_neighbours(&sorted);
    return sorted;
}

/* Further from a name, the others share ever less of it. Each such step down is a fork. */
static void find_likeness(struct pool *pool, const sorted_names *sorted, uint32_t index,
                          struct likeness *likeness)
{
    const struct sorted_name *at = sorted->at;
    uint32_t before = index, after = index + 1 < sorted->count ? index + 1 : NO_INDEX;
    likeness->nearest = after != NO_INDEX && at[after].shared >= at[index].shared
                            ? at[after].printable
                        : index ? at[index - 1].printable
                                : "";
    likeness->forks.count = 0;
    while (before != NO_INDEX || after != NO_INDEX) {
        bool takes_before =
            after == NO_INDEX || (before != NO_INDEX && at[before].shared >= at[after].shared);
        VEC_PUSH(pool, likeness->forks, at[takes_before ? before : after].shared);
        if (takes_before)
            before = at[before].smaller_before;
        else
            after = at[after].smaller_after;
    }
}

struct labeller {
    struct pool *pool, *scratch;
    struct ruler *ruler;
    size_t width;
    struct likeness likeness;
    struct map uses; /* of each label given so far: how many names wanted it */
    bool is_clear;
};

static const char *shorten(struct labeller *labeller, const char *name)
{
    struct abridged plain =
        abridge(labeller->pool, labeller->ruler, name, &labeller->likeness, labeller->width);
    labeller->is_clear &= plain.keeps_forks;
    const char *label = plain.text;
    while (map_get(&labeller->uses, key_string(label)) != NO_INDEX) {
        uint32_t *uses = map_insert(labeller->scratch, &labeller->uses, key_string(plain.text), 1);
        const char *number = pool_printf(labeller->scratch, "~%u", ++*uses);
        size_t room = labeller->width - strlen(number);
        label = pool_printf(
            labeller->pool, "%s%s",
            abridge(labeller->scratch, labeller->ruler, name, &labeller->likeness, room).text,
            number);
        labeller->is_clear = false;
    }
    map_insert(labeller->scratch, &labeller->uses, key_string(label), 1);
    return label;
}

static bool fits(const struct labeller *labeller, const char *name)
{
    return name_fits(labeller->ruler, span_of(name), labeller->width);
}

static void label_all(struct labeller *labeller, const string_list *names, const char **labels)
{
    struct pool *scratch = labeller->scratch;
    size_t *index_of = POOL_ARRAY(scratch, size_t, names->count);
    sorted_names sorted = sort_names(scratch, names, labels, index_of);
    VEC_EACH (name, sorted)
        if (fits(labeller, name->printable))
            map_insert(scratch, &labeller->uses, key_string(name->label = name->printable), 1);
    for (uint32_t i = 0; i < sorted.count; i++) {
        if (!sorted.at[i].label) {
            find_likeness(scratch, &sorted, i, &labeller->likeness);
            sorted.at[i].label = shorten(labeller, sorted.at[i].printable);
        }
    }
    for (size_t i = 0; i < names->count && sorted.at; i++)
        labels[i] = sorted.at[index_of[i]].label;
}

struct labels labels_fit(struct pool *pool, const string_list *names, size_t width)
{
    struct pool *scratch = pool_child(pool);
    struct labeller labeller = {.pool = pool,
                                .scratch = scratch,
                                .ruler = ruler_new(scratch),
                                .width = width > NARROWEST_LABEL ? width : NARROWEST_LABEL,
                                .is_clear = true};
    const char **labels = POOL_ARRAY(pool, const char *, names->count);
    bool all_fit = true;
    for (size_t i = 0; i < names->count; i++)
        all_fit &= fits(&labeller, labels[i] = text_printable(pool, names->at[i]));
    if (!all_fit)
        label_all(&labeller, names, labels);
    pool_free(scratch);
    return (struct labels){labels, labeller.is_clear};
}

const char **grid_labels(struct pool *pool, const struct grid *grid, size_t column, size_t width)
{
    string_list names = {0};
    for (size_t row = 0; row < grid_rows(grid); row++)
        VEC_PUSH(pool, names, row ? grid_at(grid, row, column)->text : "");
    return labels_fit(pool, &names, width).at;
}

const char *brief_label(struct pool *pool, const struct table *table, const char *name)
{
    if (strlen(name) <= LONGEST_IN_A_SENTENCE)
        return name;
    string_list names = {0};
    VEC_PUSH(pool, names, name);
    for (size_t i = 0; i < table->rows.count && i < ROWS_IN_SENTENCES; i++)
        VEC_PUSH(pool, names, table->rows.at[i]->label);
    return labels_fit(pool, &names, LONGEST_IN_A_SENTENCE).at[0];
}
