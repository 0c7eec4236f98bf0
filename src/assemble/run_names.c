/* Names runs by the paths of their inputs. */
#include "assemble/run_names.h"

#include "base/map.h"
#include "base/secrets.h"

/* A path that only differs further up than this is not shortened. */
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

/* Returns, for each path, the fewest last components that no different path shares. */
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

static void name_by_labels(struct pool *pool, run_list *runs)
{
    const char **labels = POOL_ARRAY(pool, const char *, runs->count);
    for (size_t i = 0; i < runs->count; i++)
        labels[i] = runs->at[i].label;
    const size_t *depths = distinguishing_depths(pool, labels, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = &runs->at[i];
        struct span name = span_of(run->label);
        run->name =
            secrets_mask(pool, run->naming == NAMED_BY_PATH ? tail(name.at, depths[i]) : name);
    }
}

static void number_duplicates(struct pool *pool, run_list *runs)
{
    struct map uses = {0};
    VEC_EACH (run, *runs)
        run->name = map_unique_name(pool, &uses, run->name, " #");
}

void run_names_within_input(struct pool *pool, run_list *runs)
{
    name_by_labels(pool, runs);
    parameter_list *lists = POOL_ARRAY(pool, parameter_list, runs->count);
    size_t count = 0;
    VEC_EACH (run, *runs)
        if (run->naming == NAMED_BY_PARAMETERS)
            lists[count++] = run->parameters;
    const char **names = count ? run_names_of_parameters(pool, lists, count) : NULL;
    for (size_t run = 0, named = 0; named < count; run++)
        if (runs->at[run].naming == NAMED_BY_PARAMETERS)
            runs->at[run].name = names[named++];
    number_duplicates(pool, runs);
}

/* Returns the first component of a tail, which is the one in which it differs from the others. */
static struct span first_component(struct span tail)
{
    return span_starts(tail, "/") ? tail : span_take(&tail, '/');
}

const char **run_names_of_inputs(struct pool *pool, const string_list *paths)
{
    const size_t *depths = distinguishing_depths(pool, paths->at, paths->count);
    const char **names = POOL_ARRAY(pool, const char *, paths->count);
    struct map components = {0}, uses = {0};
    for (size_t i = 0; i < paths->count; i++)
        ++*map_insert(pool, &components, key_text(first_component(tail(paths->at[i], depths[i]))),
                      0);
    for (size_t i = 0; i < paths->count; i++) {
        struct span name = tail(paths->at[i], depths[i]);
        if (map_get(&components, key_text(first_component(name))) == 1)
            name = first_component(name);
        names[i] = map_unique_name(pool, &uses, secrets_mask(pool, name), " #");
    }
    return names;
}

static void prefix_shared_names(struct pool *pool, run_list *runs)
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
        if (run->naming == NAMED_BY_USER || map_get(&owners, key_string(run->name)) != NO_INDEX ||
            !strcmp(run->label, run->origin))
            continue;
        struct span file = first_component(tail(run->origin, depths[i]));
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
    name_by_labels(pool, runs);
    VEC_EACH (run, *runs)
        if (run->naming == NAMED_BY_PARAMETERS)
            run->name = run->build;
    prefix_shared_names(pool, runs);
    number_duplicates(pool, runs);
    VEC_EACH (run, *runs)
        if (!run->baseline_claim)
            run->baseline_claim = claim_of(run);
}
