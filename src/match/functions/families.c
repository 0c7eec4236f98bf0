/*
 * A family is all the symbols that have one stem, which is a name without parameters or suffixes.
 * This file splits each family into functions by module, parameters and tag. A wrong merge is worse
 * than a missed one, so doubtful names stay apart.
 */
#include "match/functions/matcher.h"

/* Rules that compare all pairs in a family are skipped past these sizes, to bound the time. */
enum {
    MOST_SYMBOLS_SEARCHED = 256,
    MOST_MODULES_JOINED = 32
};

/*
 * Reports count a function as either waiting or working. So where a profiler lists the time that a
 * working function f spent spinning, that time becomes a function of its own, "f [spinning]".
 */
static void set_spinning_apart(const struct matcher *matcher, struct spelling *spelling)
{
    const char *name = span_copy(matcher->scratch, spelling->stem).at;
    if (!name_means_waiting(matcher->rules, name))
        spelling->stem = span_of(pool_printf(matcher->pool, "%s" SPINNING_SUFFIX, name));
}

/*
 * Renames a family, and merges it with any that has the new name, unless one run has both names.
 * OpenMP regions are ignored in that test, since MAQAO shows a Fortran routine without its
 * underscore but the routine's regions with it. Returns the index of the family that has the name.
 */
static uint32_t rename_family(struct matcher *matcher, struct groups *families, size_t index,
                              struct span stem)
{
    uint32_t target = *map_insert(matcher->scratch, &families->by_key, key_text(stem), index);
    struct group family = families->list.at[index];
    if (target != index) {
        if (!families->list.at[target].first)
            return target;
        stem = families->list.at[target].first->spelling.stem;
        id_list runs = runs_of_group(matcher, families->list.at[target]);
        for (const struct member *member = family.first; member; member = member->next)
            if (!member->spelling.is_region &&
                share_a_run(matcher, runs_of_member(matcher, member), runs))
                return target;
    }
    families->list.at[index] = (struct group){0};
    for (struct member *member; (member = group_take(&family));) {
        member->spelling.stem = stem;
        group_add(&families->list.at[target], member);
    }
    return target;
}

/*
 * Intel's Fortran compiler calls procedure f of module m "m_mp_f", and PGI's calls it "m_f". Maps
 * both spellings to each member that is known to be m::f from another compiler's clearer mangling.
 */
static struct map index_module_procedures(const struct matcher *matcher)
{
    static const char *const joiners[] = {"_mp_", "_"};
    struct map procedures = {0};
    VEC_EACH (member, matcher->members) {
        for (size_t i = 0; member->spelling.is_module_procedure && i < COUNT_OF(joiners); i++) {
            struct span procedure = member->spelling.stem;
            struct span module = span_take_until(&procedure, "::");
            const char *flat = pool_printf(matcher->scratch, "%.*s%s%.*s", SPAN_ARGS(module),
                                           joiners[i], SPAN_ARGS(procedure));
            index_if_unique(matcher, &procedures, key_string(flat), member);
        }
    }
    return procedures;
}

/*
 * Renames families whose names could be either C or mangled Fortran: "solve_" to "solve", and
 * "m_mp_limit_" to "m::limit" if some build has a procedure of that name.
 */
static void join_fortran_families(struct matcher *matcher, struct groups *families)
{
    bool *had_underscore = POOL_ARRAY(matcher->scratch, bool, families->list.count);
    for (size_t i = 0; i < families->list.count; i++) {
        const struct spelling *spelling = &families->list.at[i].first->spelling;
        struct span stem = fortran_without_underscore(spelling->stem);
        if (stem.length && !spelling->parameters.length)
            had_underscore[rename_family(matcher, families, i, stem)] = true;
    }
    struct map procedures = index_module_procedures(matcher);
    for (size_t i = 0; procedures.count && i < families->list.count; i++) {
        const struct member *first = families->list.at[i].first;
        if (!first || !(had_underscore[i] || span_find(first->spelling.stem, "_mp_")))
            continue;
        uint32_t owner = map_get(&procedures, key_text(first->spelling.stem));
        if (owner != NO_INDEX)
            rename_family(matcher, families, i, matcher->members.at[owner].spelling.stem);
    }
}

static bool some_run_has_pair(struct matcher *matcher, struct group family,
                              bool (*test)(const struct member *, const struct member *))
{
    for (const struct member *a = family.first; a; a = a->next)
        for (const struct member *b = a->next; b; b = b->next)
            if (test(a, b) &&
                share_a_run(matcher, runs_of_member(matcher, a), runs_of_member(matcher, b)))
                return true;
    return false;
}

static struct span file_of(const struct member *member)
{
    struct span source = span_of(member->symbol->source->spelling);
    return span_base_name(span_take(&source, ':'));
}

static bool differ_in_file(const struct member *a, const struct member *b)
{
    return a->symbol->module == b->symbol->module && !strcmp(a->symbol->name, b->symbol->name) &&
           !span_equal(file_of(a), file_of(b));
}

static bool is_position_character(char c)
{
    return is_digit(c) || c == ':';
}

static struct span without_position(struct span tag)
{
    span_strip_trailing(&tag, is_position_character);
    return tag;
}

static bool differ_in_position(const struct member *a, const struct member *b)
{
    return a->spelling.tag_kind == TAG_POSITION && b->spelling.tag_kind == TAG_POSITION &&
           !span_equal(a->spelling.tag, b->spelling.tag) &&
           span_equal(without_position(a->spelling.tag), without_position(b->spelling.tag));
}

/*
 * If one run has a name in two source files, those are two static functions, and are tagged by
 * file. A JavaScript function or Java lambda at two positions was moved by an edit and loses the
 * position in its tag, unless one run has both positions or the function is named ANONYMOUS_NAME.
 */
static void choose_tags(struct matcher *matcher, struct group family)
{
    size_t count = 0;
    bool has_positions = false, has_files = true;
    for (const struct member *member = family.first; member; member = member->next) {
        count++;
        has_positions |= member->spelling.tag_kind == TAG_POSITION;
        has_files &= member->symbol->source != NULL;
    }
    if (count > MOST_SYMBOLS_SEARCHED)
        return;
    bool has_moved = has_positions && !span_is(family.first->spelling.stem, ANONYMOUS_NAME) &&
                     !some_run_has_pair(matcher, family, differ_in_position);
    bool is_static =
        !has_positions && has_files && some_run_has_pair(matcher, family, differ_in_file);
    for (struct member *member = family.first; member; member = member->next) {
        if (has_moved && member->spelling.tag_kind == TAG_POSITION)
            member->spelling.tag = without_position(member->spelling.tag);
        if (is_static) {
            member->spelling.tag = file_of(member);
            member->spelling.tag_kind = TAG_FILE;
        }
    }
}

/* Intel's variant of memset is linked into the program, and counts as libc's memset. */
static void move_variants_into_libc(struct group family)
{
    const struct module *libc = NULL;
    for (const struct member *member = family.first; member; member = member->next)
        if (member->module->is_libc && (!libc || strcmp(member->module->key, libc->key) < 0))
            libc = member->module;
    for (struct member *member = family.first; member && libc; member = member->next)
        if (member->spelling.is_libc_variant && !member->module->is_libc)
            member->module = libc;
}

static bool is_program(const struct module *module)
{
    return module->kind == MODULE_EXECUTABLE && !strcmp(module->key, PROGRAM_MODULE);
}

/* A build may link a library statically, or use another library of the same kind in its place. */
static bool may_have_moved(struct matcher *matcher, struct group first, struct group second)
{
    const struct module *a = first.first->module, *b = second.first->module;
    if (a->kind == MODULE_NONE || b->kind == MODULE_NONE)
        return true;
    if ((!is_program(a) && a->kind != MODULE_LIBRARY) ||
        (!is_program(b) && b->kind != MODULE_LIBRARY))
        return false;
    if (is_program(a) || is_program(b) || (a->category && !text_order(a->category, b->category)))
        return !share_a_run(matcher, runs_of_group(matcher, first), runs_of_group(matcher, second));
    return !strncmp(a->key, b->key, strlen("libxyz")) && !share_a_run(matcher, a->runs, b->runs);
}

/*
 * Orders the modules in which builds have one function, so that the one to show comes first: a
 * library, then the program, then no module.
 */
static int by_preference(const void *first, const void *second)
{
    const struct module *a = ((const struct group *)first)->first->module;
    const struct module *b = ((const struct group *)second)->first->module;
    int order = ORDER(a->kind == MODULE_NONE, b->kind == MODULE_NONE);
    order = order ? order : ORDER(is_program(a), is_program(b));
    return order ? order : strcmp(a->key, b->key);
}

/*
 * `modules` holds a family's symbols, grouped by module. Merges all the groups if they could be one
 * function that builds link from different places, such as a static and a shared library.
 */
static void join_modules(struct matcher *matcher, struct groups *modules)
{
    /* A name such as [unknown] or [plt] stands for different code in each module. */
    if (modules->list.count < 2 || modules->list.count > MOST_MODULES_JOINED ||
        span_first(modules->list.at->first->spelling.stem) == '[')
        return;
    VEC_EACH (a, modules->list)
        for (const struct group *b = modules->list.at; b < a; b++)
            if (!may_have_moved(matcher, *a, *b))
                return;
    VEC_SORT(modules->list, by_preference);
    for (; modules->list.count > 1; modules->list.count--)
        for (struct member *member; (member = group_take(&VEC_LAST(modules->list)));)
            group_add(modules->list.at, member);
}

/* Drops tags that tell nothing apart, as the 0 of "f.lto_priv.0" if nothing is "f.lto_priv.1". */
static void drop_needless_tags(struct group group)
{
    struct span seen[TAG_KIND_COUNT] = {0};
    bool differs[TAG_KIND_COUNT] = {0};
    for (const struct member *member = group.first; member; member = member->next) {
        enum tag_kind kind = member->spelling.tag_kind;
        differs[kind] |= seen[kind].at && !span_equal(seen[kind], member->spelling.tag);
        seen[kind] = member->spelling.tag;
    }
    for (struct member *member = group.first; member; member = member->next) {
        if (!differs[member->spelling.tag_kind]) {
            member->spelling.tag = NO_SPAN;
            member->spelling.tag_kind = TAG_NONE;
        }
    }
}

/* Returns how many '*' must be removed from `whole` to leave `lossy`, or 0 if no number does. */
static size_t lost_stars(struct span lossy, struct span whole)
{
    size_t matched = 0;
    for (size_t i = 0; i < whole.length; i++) {
        if (matched < lossy.length && lossy.at[matched] == whole.at[i])
            matched++;
        else if (whole.at[i] != '*')
            return 0;
    }
    return matched == lossy.length ? whole.length - lossy.length : 0;
}

static bool has_mangled_name(struct group group)
{
    const struct member *member = group.first;
    while (member && !member->spelling.is_mangled)
        member = member->next;
    return member;
}

/*
 * A table that was pasted through Markdown loses pairs of '*', so that "f(int*, int*)" turns into
 * "f(int, int)". Returns the one overload that `lossy` could have been, or NULL. If one run has
 * both spellings they are two real overloads, unless an even number of stars is missing and the
 * complete spelling came from a mangled name, which Markdown would have left intact.
 */
static struct group *find_undamaged(struct matcher *matcher, const struct groups *overloads,
                                    struct group lossy)
{
    const struct spelling *own = &lossy.first->spelling;
    if (overloads->list.count > MOST_SYMBOLS_SEARCHED || has_mangled_name(lossy))
        return NULL;
    struct group *found = NULL;
    VEC_EACH (other, overloads->list) {
        if (!lost_stars(own->parameters, other->first->spelling.parameters) ||
            !span_equal(own->tag, other->first->spelling.tag))
            continue;
        if (found)
            return NULL;
        found = other;
    }
    if (!found || (has_mangled_name(*found) &&
                   lost_stars(own->parameters, found->first->spelling.parameters) % 2 == 0))
        return found;
    return share_a_run(matcher, runs_of_group(matcher, lossy), runs_of_group(matcher, *found))
               ? NULL
               : found;
}

/* Adds the function that a group of symbols makes up, and returns it. */
static struct function *add_function(struct matcher *matcher, struct group group,
                                     const struct module *module)
{
    const struct member *heaviest = heaviest_member(group);
    const struct spelling *spelling = &heaviest->spelling;
    bool is_raw = span_equal(spelling->stem, symbol_name(heaviest->symbol));
    struct function function = {.name = is_raw ? heaviest->symbol->name
                                               : span_copy(matcher->pool, spelling->stem).at,
                                .parameters = spelling->parameters,
                                .module = module,
                                .shares_name = spelling->is_unresolved,
                                .is_unresolved = spelling->is_unresolved,
                                .is_unnamed_region = spelling->is_unnamed_region};
    categorise(matcher->rules, &function, heaviest);
    for (struct member *member = group.first; member; member = member->next)
        member->function = (uint32_t)matcher->functions.list.count;
    VEC_PUSH(matcher->pool, matcher->functions.list, function);
    return &VEC_LAST(matcher->functions.list);
}

/*
 * Adds a function whose name needs its parameters or its tag to be unique. `module` is the module
 * chosen for the whole family, and is used unless all of this overload's symbols agree on another.
 */
static struct function *add_overload(struct matcher *matcher, struct group group,
                                     const struct module *module)
{
    bool has_one_module = group.first->module->kind != MODULE_NONE;
    for (const struct member *member = group.first; member; member = member->next)
        has_one_module &= member->module == group.first->module;
    struct function *function =
        add_function(matcher, group, has_one_module ? group.first->module : module);
    const struct spelling *spelling = &group.first->spelling;
    function->name =
        pool_printf(matcher->pool, "%s%.*s%s%.*s", function->name, SPAN_ARGS(spelling->parameters),
                    spelling->tag_kind ? " #" : "", SPAN_ARGS(spelling->tag));
    function->parameters = NO_SPAN;
    return function;
}

/* Makes a function of each overload. A bare "f" joins "f(int)" if there is no other overload. */
static void split_overloads(struct matcher *matcher, struct pool *pool, struct group group,
                            bool shares_name)
{
    const struct module *module = group.first->module;
    drop_needless_tags(group);
    struct groups overloads = {0};
    for (struct member *member; (member = group_take(&group));) {
        struct spelling *spelling = &member->spelling;
        spelling->parameters = respell_types(matcher->pool, spelling->parameters);
        groups_add(pool, &overloads, key_texts(spelling->parameters, spelling->tag), member);
    }
    struct group *list = overloads.list.at, *complete = NULL;
    size_t count = overloads.list.count, left = count;
    uint32_t bare = map_get(&overloads.by_key, key_text(NO_SPAN));
    struct group **joins = POOL_ARRAY(pool, struct group *, count);
    for (size_t i = 0; i < count; i++) {
        joins[i] = find_undamaged(matcher, &overloads, list[i]);
        left -= joins[i] != NULL;
        complete = joins[i] || i == bare ? complete : &list[i];
    }
    if (bare != NO_INDEX && left == 2) {
        joins[bare] = complete;
        left--;
    }
    for (size_t i = 0; i < count; i++) {
        if (joins[i])
            continue;
        struct function *function = left > 1 ? add_overload(matcher, list[i], module)
                                             : add_function(matcher, list[i], module);
        function->shares_name |= shares_name;
    }
    for (size_t i = 0; i < count; i++)
        for (struct member *member = list[i].first; member && joins[i]; member = member->next)
            member->function = joins[i]->first->function;
}

static bool is_spelt_alike(struct group family)
{
    for (const struct member *a = family.first, *b = a->next; b; b = b->next)
        if (a->module != b->module || !span_equal(a->spelling.tag, b->spelling.tag) ||
            !span_equal(a->spelling.parameters, b->spelling.parameters))
            return false;
    return true;
}

static void split_family(struct matcher *matcher, struct group family)
{
    choose_tags(matcher, family);
    /* Most names need no splitting, and this shortcut saves 15% of the time on a large table. */
    if (is_spelt_alike(family)) {
        add_function(matcher, family, family.first->module);
        return;
    }
    struct pool *pool = pool_child(matcher->scratch);
    move_variants_into_libc(family);
    struct groups modules = {0};
    for (struct member *member; (member = group_take(&family));)
        groups_add(pool, &modules, key_string(member->module->key), member);
    join_modules(matcher, &modules);
    VEC_EACH (group, modules.list)
        split_overloads(matcher, pool, *group, modules.list.count > 1);
    pool_free(pool);
}

void make_functions(struct matcher *matcher)
{
    struct groups families = {0};
    map_reserve(matcher->scratch, &families.by_key, matcher->members.count);
    VEC_EACH (member, matcher->members) {
        if (member->spelling.is_spinning)
            set_spinning_apart(matcher, &member->spelling);
        groups_add(matcher->scratch, &families, key_text(member->spelling.stem), member);
    }
    join_fortran_families(matcher, &families);
    map_clear(matcher->scratch, &families.by_key);
    VEC_RESERVE(matcher->pool, matcher->functions.list, families.list.count);
    VEC_EACH (family, families.list)
        if (family->first)
            split_family(matcher, *family);
}
