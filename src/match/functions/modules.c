#include "match/functions/modules.h"

#include "match/functions/categories.h"

static bool is_version(char c)
{
    return is_digit(c) || c == '.';
}

/* Returns "libc" for libc.so.6 or libc-2.31.so, or nothing if the file is no shared library. */
static struct span library_stem(struct span file)
{
    const char *extension = span_find(file, ".so");
    struct span after =
        extension ? span_between(extension + strlen(".so"), span_end(file)) : NO_SPAN;
    if (!extension || (after.length && after.at[0] != '.' && after.at[0] != '-'))
        return NO_SPAN;
    struct span stem = span_between(file.at, extension), bare = stem;
    const char *python_tag = span_find(stem, ".cpython-");
    if (python_tag)
        return span_between(file.at, python_tag);
    if (span_starts(stem, "ld-"))
        return span_of("ld");
    struct span version = span_from(stem, stem.length - span_strip_trailing(&bare, is_version));
    if (!span_find_char(version, '.'))
        return stem;
    if (!span_strip_suffix(&bare, "-r"))
        span_strip_suffix(&bare, "-");
    return bare.length ? bare : stem;
}

static bool is_kernel(struct span file)
{
    return span_is(file, "kernel") || span_starts(file, "[kernel") || span_starts(file, "vmlinux");
}

static bool is_kernel_module(struct span file)
{
    if (span_ends(file, ".ko") || span_find(file, ".ko."))
        return true;
    return span_strip_prefix(&file, "[") && span_strip_suffix(&file, "]") &&
           is_lower(span_first(file)) && span_all(file, is_word) &&
           !span_in(file, "unknown heap stack anon uprobes");
}

/* The names of just-in-time code hold a process id. */
static bool is_generated(struct span file)
{
    return span_starts(file, "[JIT] tid") || span_starts(file, "jitted-") ||
           (span_starts(file, "perf-") && span_ends(file, ".map"));
}

static struct module classify(struct pool *pool, const char *name)
{
    struct span file = span_of(name);
    span_strip_suffix(&file, " (deleted)");
    file = span_starts(file, "[") ? file : span_base_name(file);
    struct span stem = library_stem(file);
    struct module module = {.key = name, .name = name, .kind = MODULE_OTHER};
    if (!name) {
        module.kind = MODULE_NONE;
    } else if (is_kernel(file) || is_kernel_module(file)) {
        module.key = is_kernel(file) ? "kernel" : name;
        module.kind = MODULE_KERNEL;
        module.category = CATEGORY_KERNEL;
    } else if (is_generated(file)) {
        module.key = "[JIT]";
    } else if (span_in(file, "anon [unknown]") || span_is_like(file, "Unknown module")) {
        module.key = "[unknown]";
    } else if (stem.length || (span_starts(file, "lib") && category_of_library(file))) {
        /* A library's name lacks ".so" if perf report -w has truncated it. */
        stem = stem.length ? stem : span_take(&file, '.');
        module.key = pool_printf(pool, "%.*s.so", SPAN_ARGS(stem));
        module.kind = MODULE_LIBRARY;
        const char *category = category_of_library(span_of(module.key));
        module.is_system = category && !strcmp(category, CATEGORY_SYSTEM);
        module.category = module.is_system ? NULL : category;
        module.is_libc = span_in(stem, "libc libm");
    } else if (!span_starts(file, "[")) {
        module.kind = MODULE_EXECUTABLE;
    }
    return module;
}

/* The state of the search for the program among the executables. */
struct program_search {
    const struct run_set *set;
    const struct module *modules;
    bool *is_program, *is_shared;
    /* The executables of the profile at hand. */
    double *cost;
    id_list present;
};

static void weigh_executables(struct pool *pool, struct program_search *search,
                              const struct profile *profile)
{
    VEC_EACH (module, search->present)
        search->cost[*module] = 0;
    search->present.count = 0;
    enum metric cost = profile_measure(profile).cost;
    for (size_t row = 0; row < profile->symbols.count; row++) {
        uint32_t module = search->set->symbols->list.at[profile->symbols.at[row]].module;
        if (search->modules[module].kind != MODULE_EXECUTABLE)
            continue;
        if (search->cost[module] == 0)
            VEC_PUSH(pool, search->present, module);
        search->cost[module] += larger(profile_value(profile, row, cost), SMALLEST_NUMBER);
    }
}

/* Marks each profile's heaviest executable as the program. Fails if a profile then has two. */
static bool choose_heaviest(struct pool *pool, struct program_search *search)
{
    for (int pass = 0; pass < 2; pass++) {
        for (const struct run *run = search->set->runs;
             run < search->set->runs + search->set->count; run++) {
            VEC_EACH (profile, run->repeats) {
                weigh_executables(pool, search, *profile);
                uint32_t best = NO_INDEX;
                size_t programs = 0;
                VEC_EACH (module, search->present) {
                    programs += search->is_program[*module];
                    if (!search->is_shared[*module] &&
                        (best == NO_INDEX || search->cost[*module] > search->cost[best]))
                        best = *module;
                }
                if (!pass && best != NO_INDEX)
                    search->is_program[best] = true;
                if (pass && programs > 1)
                    return false;
            }
        }
    }
    return true;
}

/* An executable that is in several runs matches by its own name, and is not chosen. */
static void mark_shared(struct pool *pool, struct program_search *search)
{
    size_t count = search->set->symbols->modules.count;
    const struct run **seen_in = POOL_ARRAY(pool, const struct run *, count);
    for (const struct run *run = search->set->runs; run < search->set->runs + search->set->count;
         run++) {
        VEC_EACH (profile, run->repeats) {
            weigh_executables(pool, search, *profile);
            VEC_EACH (module, search->present) {
                search->is_shared[*module] |= seen_in[*module] && seen_in[*module] != run;
                seen_in[*module] = run;
            }
        }
    }
    memset(search->is_program, 0, count * sizeof *search->is_program);
}

/* Finds the user's program. Other executables in a profile, such as mpirun, have a main too. */
static void find_program(struct pool *parent, const struct run_set *set, struct module *modules)
{
    struct pool *pool = pool_child(parent);
    size_t count = set->symbols->modules.count, executables = 0;
    struct program_search search = {.set = set,
                                    .modules = modules,
                                    .cost = POOL_ARRAY(pool, double, count),
                                    .is_program = POOL_ARRAY(pool, bool, count),
                                    .is_shared = POOL_ARRAY(pool, bool, count)};
    for (size_t i = 0; i < count; i++)
        executables += modules[i].kind == MODULE_EXECUTABLE;
    if (executables > 1 && !choose_heaviest(pool, &search)) {
        mark_shared(pool, &search);
        choose_heaviest(pool, &search);
    }
    for (size_t i = 0; i < count; i++)
        if (modules[i].kind == MODULE_EXECUTABLE && (executables == 1 || search.is_program[i]))
            modules[i].key = PROGRAM_MODULE;
    pool_free(pool);
}

const struct module **modules_match(struct pool *pool, const struct run_set *set)
{
    size_t count = set->symbols->modules.count;
    struct module *modules = POOL_ARRAY(pool, struct module, count);
    const struct module **matched = POOL_ARRAY(pool, const struct module *, count);
    for (size_t i = 0; i < count; i++) {
        modules[i] = classify(pool, set->symbols->modules.at[i]);
        modules[i].index = (uint32_t)i;
    }
    find_program(pool, set, modules);
    struct map by_key = {0};
    for (size_t i = 0; i < count; i++) {
        struct module *first = &modules[*map_insert(pool, &by_key, key_string(modules[i].key), i)];
        if (first != &modules[i])
            first->name = first->key;
        matched[i] = first;
    }
    return matched;
}
