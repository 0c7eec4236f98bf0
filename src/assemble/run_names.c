#include "assemble/run_names.h"

#include "base/map.h"
#include "base/secrets.h"

/* Deeper than this, paths are not shortened. */
enum {
    DEEPEST_TAIL = 64
};

static struct span tail(const char *path, size_t components)
{
    struct span whole = span_of(path);
    while (whole.length > 1 && span_strip_suffix(&whole, "/"))
        ;
    struct span rest = whole;
    for (; components; components--) {
        const char *slash = span_find_last(rest, '/');
        if (!slash || whole.length == 1)
            return whole;
        rest = span_between(rest.at, slash);
    }
    return span_from(whole, rest.length + 1);
}

/* For each path, the fewest last components that no different path shares. */
static size_t *distinguishing_depths(struct pool *pool, const char **paths, size_t count)
{
    size_t *depths = POOL_ARRAY(pool, size_t, count), open = count;
    for (size_t depth = 1; open && depth <= DEEPEST_TAIL; depth++) {
        struct map owners = {0};
        for (size_t i = 0; i < count; i++) {
            uint32_t *owner = map_insert(pool, &owners, key_text(tail(paths[i], depth)), i);
            if (*owner != NO_INDEX &&
                !span_equal(tail(paths[*owner], SIZE_MAX), tail(paths[i], SIZE_MAX)))
                *owner = NO_INDEX;
        }
        for (size_t i = 0; i < count; i++) {
            bool alone = map_get(&owners, key_text(tail(paths[i], depth))) != NO_INDEX;
            if (!depths[i] && (alone || depth == DEEPEST_TAIL)) {
                depths[i] = alone ? depth : SIZE_MAX;
                open--;
            }
        }
        map_clear(pool, &owners);
    }
    return depths;
}

static void shorten(struct pool *pool, struct run *runs, size_t count)
{
    const char **labels = POOL_ARRAY(pool, const char *, count);
    for (size_t i = 0; i < count; i++)
        labels[i] = runs[i].label;
    const size_t *depths = distinguishing_depths(pool, labels, count);
    for (size_t i = 0; i < count; i++) {
        struct span name = runs[i].name_is_final ? span_of(labels[i]) : tail(labels[i], depths[i]);
        runs[i].name = secrets_mask(pool, name);
    }
}

static void number_duplicates(struct pool *pool, struct run *runs, size_t count)
{
    struct map uses = {0};
    for (size_t i = 0; i < count; i++)
        runs[i].name = map_unique_name(pool, &uses, runs[i].name, " #");
}

void run_names_shorten(struct pool *pool, struct run *runs, size_t count)
{
    shorten(pool, runs, count);
    number_duplicates(pool, runs, count);
}

/* A tail of several components differs from the others in its first. */
static struct span telling_part(struct span tail)
{
    return span_starts(tail, "/") ? tail : span_take(&tail, '/');
}

const char **run_names_of_inputs(struct pool *pool, const string_list *paths)
{
    struct run *inputs = POOL_ARRAY(pool, struct run, paths->count);
    for (size_t i = 0; i < paths->count; i++)
        inputs[i].label = paths->at[i];
    shorten(pool, inputs, paths->count);
    struct map uses = {0};
    for (size_t i = 0; i < paths->count; i++)
        ++*map_insert(pool, &uses, key_text(telling_part(span_of(inputs[i].name))), 0);
    for (size_t i = 0; i < paths->count; i++) {
        struct span part = telling_part(span_of(inputs[i].name));
        if (map_get(&uses, key_text(part)) == 1)
            inputs[i].name = pool_copy(pool, part.at, part.length);
    }
    number_duplicates(pool, inputs, paths->count);
    const char **names = POOL_ARRAY(pool, const char *, paths->count);
    for (size_t i = 0; i < paths->count; i++)
        names[i] = inputs[i].name;
    return names;
}

static void prefix_with_files(struct pool *pool, run_list *runs)
{
    struct map owners = {0};
    const char **origins = POOL_ARRAY(pool, const char *, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        origins[i] = runs->at[i].origin;
        uint32_t *owner = map_insert(pool, &owners, key_string(runs->at[i].name), i);
        if (*owner != NO_INDEX && strcmp(origins[*owner], origins[i]) != 0)
            *owner = NO_INDEX;
    }
    const size_t *depths = distinguishing_depths(pool, origins, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = &runs->at[i];
        if (run->given || map_get(&owners, key_string(run->name)) != NO_INDEX ||
            !strcmp(run->label, run->origin))
            continue;
        struct span file = telling_part(tail(run->origin, depths[i]));
        run->name = pool_printf(pool, "%.*s/%s", SPAN_ARGS(file), run->name);
    }
}

/* QaaS gives this name to its reference build. */
static enum baseline_claim claim_of(const struct run *run)
{
    static const char reference[] = "orig_default";
    if (!strcmp(run->name, reference))
        return CLAIM_BY_NAME;
    return span_is(tail(run->label, 1), reference) ? CLAIM_BY_PATH : CLAIM_NONE;
}

void run_names_settle(struct pool *pool, run_list *runs)
{
    shorten(pool, runs->at, runs->count);
    prefix_with_files(pool, runs);
    number_duplicates(pool, runs->at, runs->count);
    VEC_EACH (run, *runs)
        if (!run->baseline_claim)
            run->baseline_claim = claim_of(run);
}
