/* Decides which files are the same library in different runs, and which are the user's program. */
#include "match/functions/matcher.h"

static bool is_version(char c)
{
    return is_digit(c) || c == '.';
}

/* Returns "libc" for libc.so.6 or libc-2.31.so, or an empty span if the file is no library. */
static struct span library_stem(struct span file)
{
    struct span after = file, stem = span_take_until(&after, ".so"), bare = stem;
    if (stem.length == file.length || (after.length && !span_starts_in(after, ". -")))
        /* perf report -w can truncate the name of a library before its ".so". */
        return span_starts(file, "lib") && category_of_library(file) ? span_take(&file, '.')
                                                                     : NO_SPAN;
    if (span_find(stem, ".cpython-"))
        return span_take_until(&stem, ".cpython-");
    if (span_starts(stem, "ld-"))
        return span_of("ld");
    span_strip_trailing(&bare, is_version);
    if (!span_find_char(span_from(stem, bare.length), '.'))
        return stem;
    if (!span_strip_suffix(&bare, "-r"))
        span_strip_suffix(&bare, "-");
    return bare.length ? bare : stem;
}

static bool is_kernel_module(struct span file)
{
    if (span_ends(file, ".ko") || span_find(file, ".ko."))
        return true;
    return span_strip_prefix(&file, "[") && span_strip_suffix(&file, "]") &&
           is_lower(span_first(file)) && span_all(file, is_word) &&
           !span_in(file, "unknown heap stack anon uprobes");
}

static struct module classify(struct pool *pool, const char *name)
{
    struct span file = span_of(name);
    span_strip_suffix(&file, " (deleted)");
    file = span_starts(file, "[") ? file : span_base_name(file);
    struct span stem = library_stem(file);
    bool is_kernel = span_is(file, "kernel") || span_starts_in(file, "[kernel vmlinux");
    struct module module = {.key = name, .name = name, .kind = MODULE_OTHER};
    if (!name) {
        module.kind = MODULE_NONE;
    } else if (is_kernel || is_kernel_module(file)) {
        module.key = is_kernel ? "kernel" : name;
        module.kind = MODULE_KERNEL;
        module.category = CATEGORY_KERNEL;
    } else if (span_starts_in(file, "[JIT] jitted-") ||
               (span_starts(file, "perf-") && span_ends(file, ".map"))) {
        module.key = "[JIT]"; /* A JIT module's own name has a process id, which varies. */
    } else if (span_in(file, "anon [unknown]") || span_is_like(file, "Unknown module")) {
        module.key = "[unknown]";
    } else if (stem.length) {
        module.key = pool_printf(pool, "%.*s.so", SPAN_ARGS(stem));
        module.kind = MODULE_LIBRARY;
        const char *category = category_of_library(span_of(module.key));
        module.is_system = !text_order(category, CATEGORY_SYSTEM);
        module.category = module.is_system ? NULL : category;
        module.is_libc = span_in(stem, "libc libm");
    } else if (!span_starts(file, "[")) {
        module.kind = MODULE_EXECUTABLE;
    }
    return module;
}

static void merge_equal_keys(struct pool *pool, struct module **modules, size_t count)
{
    struct map by_key = {0};
    for (size_t i = 0; i < count; i++) {
        struct module *first = modules[*map_insert(pool, &by_key, key_string(modules[i]->key), i)];
        if (first != modules[i])
            first->name = first->key;
        modules[i] = first;
    }
}

/*
 * Returns, for each module, whether it is the costliest executable of some profile. With
 * `skips_shared`, an executable that occurs in several runs under one file name does not compete.
 * The same pass over the rows fills in every module's list of runs.
 */
static bool *mark_heaviest(struct pool *pool, const struct run_set *set, struct module **modules,
                           bool skips_shared)
{
    bool *is_marked = POOL_ARRAY(pool, bool, set->symbols->modules.count);
    double *costs = POOL_ARRAY(pool, double, set->symbols->modules.count);
    for (uint32_t run = 0; run < set->count; run++) {
        VEC_EACH (repeat, set->runs[run].repeats) {
            enum metric cost = profile_measure(*repeat).cost;
            uint32_t best = NO_MODULE;
            for (size_t row = 0; row < (*repeat)->symbols.count; row++) {
                uint32_t i = set->symbols->list.at[(*repeat)->symbols.at[row]].module;
                note_run(pool, &modules[i]->runs, run);
                if (modules[i]->kind != MODULE_EXECUTABLE ||
                    (skips_shared && modules[i]->runs.count > 1))
                    continue;
                costs[i] += larger(profile_value(*repeat, row, cost), SMALLEST_NUMBER);
                best = costs[i] > costs[best] ? i : best;
            }
            is_marked[best] = best != NO_MODULE;
            VEC_EACH (symbol, (*repeat)->symbols)
                costs[set->symbols->list.at[*symbol].module] = 0;
        }
    }
    return is_marked;
}

static bool has_two_programs(const struct symbols *symbols, const struct profile *profile,
                             const bool *is_program)
{
    uint32_t program = NO_MODULE;
    VEC_EACH (symbol, profile->symbols) {
        uint32_t module = symbols->list.at[*symbol].module;
        if (!is_program[module])
            continue;
        if (program != NO_MODULE && program != module)
            return true;
        program = module;
    }
    return false;
}

/*
 * The program is the heaviest executable of each profile. If some profile then has two programs, a
 * launcher such as mpirun was the heaviest somewhere, so executables that runs share are skipped.
 */
static void find_program(struct pool *pool, const struct run_set *set, struct module **modules)
{
    size_t count = set->symbols->modules.count;
    bool *is_program = mark_heaviest(pool, set, modules, false), has_two = false;
    for (size_t run = 0; run < set->count; run++)
        VEC_EACH (repeat, set->runs[run].repeats)
            has_two |= has_two_programs(set->symbols, *repeat, is_program);
    if (has_two)
        is_program = mark_heaviest(pool, set, modules, true);
    for (size_t i = 0; i < count; i++)
        if (is_program[i])
            modules[i]->key = PROGRAM_MODULE;
}

struct module **match_modules(struct pool *pool, const struct run_set *set)
{
    size_t count = set->symbols->modules.count;
    struct module **modules = POOL_ARRAY(pool, struct module *, count);
    for (size_t i = 0; i < count; i++) {
        modules[i] = POOL_NEW(pool, struct module);
        *modules[i] = classify(pool, set->symbols->modules.at[i]);
    }
    merge_equal_keys(pool, modules, count);
    find_program(pool, set, modules);
    merge_equal_keys(pool, modules, count);
    return modules;
}
