#include "debuginfo/debug_info.h"

#include "debuginfo/unit.h"

/* A function's DIE refers to its declaration in two or three steps. More is a damaged file. */
#define MOST_REFERENCES 16

struct debug_info {
    struct pool *pool;
    Dwarf *dwarf;
    VEC(struct unit *) units;
    struct map units_by_handle;
    range_list code; /* a value is an index of `units` */
};

static void release(void *resource)
{
    struct debug_info *info = resource;
    dwarf_end(info->dwarf);
}

static uint32_t unit_index(struct debug_info *info, Dwarf_Die die, Dwarf_Die skeleton)
{
    struct key key = key_number((uintptr_t)die.cu);
    uint32_t at = map_get(&info->units_by_handle, key);
    if (at != NO_INDEX)
        return at;
    struct unit *unit = POOL_NEW(info->pool, struct unit);
    *unit = (struct unit){.die = die, .skeleton = skeleton};
    VEC_PUSH(info->pool, info->units, unit);
    return *map_insert(info->pool, &info->units_by_handle, key, info->units.count - 1);
}

struct debug_info *debug_info_open(struct pool *pool, const struct elf_file *file)
{
    /* The file's pool ends this before it ends the file. */
    struct debug_info *info = POOL_NEW(file->pool, struct debug_info);
    *info = (struct debug_info){.pool = pool};
    pool_defer(file->pool, release, info);
    if (!(info->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL)))
        return NULL;
    Dwarf_CU *unit = NULL;
    Dwarf_Die die, split;
    /* Clang writes no .debug_aranges, so the units are asked one by one. */
    for (uint8_t type; !dwarf_get_units(info->dwarf, unit, &unit, NULL, &type, &die, &split);)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            die_add_ranges(
                pool, &die, &info->code,
                unit_index(info, type == DW_UT_skeleton && split.addr ? split : die, die));
    ranges_sort(&info->code);
    return info;
}

Dwarf_CFI *debug_info_frames(struct debug_info *info)
{
    return dwarf_getcfi(info->dwarf);
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
    Dwarf_Attribute reference;
    for (int i = 0; i < MOST_REFERENCES; i++)
        if ((!dwarf_attr(&die, DW_AT_abstract_origin, &reference) &&
             !dwarf_attr(&die, DW_AT_specification, &reference)) ||
            !dwarf_formref_die(&reference, &die))
            break;
    return die;
}

enum language {
    LANGUAGE_OTHER,
    LANGUAGE_CPP,
    LANGUAGE_FORTRAN
};

static enum language language_of(Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Word code = 0;
    dwarf_formudata(dwarf_attr(unit, DW_AT_language, &attribute), &code);
    if (code == DW_LANG_C_plus_plus || code == DW_LANG_C_plus_plus_03 ||
        code == DW_LANG_C_plus_plus_11 || code == DW_LANG_C_plus_plus_14)
        return LANGUAGE_CPP;
    return code == DW_LANG_Fortran90 || code == DW_LANG_Fortran95 || code == DW_LANG_Fortran03 ||
                   code == DW_LANG_Fortran08
               ? LANGUAGE_FORTRAN
               : LANGUAGE_OTHER;
}

static const char *linkage_name(Dwarf_Die *function)
{
    const char *name = die_text(function, DW_AT_linkage_name);
    return name ? name : die_text(function, DW_AT_MIPS_linkage_name);
}

/* gcc gives no linkage name to a C++ or Fortran function that other files cannot see. */
static const char *name_of(struct debug_info *info, Dwarf_Die *function)
{
    const char *name = linkage_name(function);
    if (name)
        return name;
    Dwarf_Die declaration = declaration_of(*function), root;
    enum language language =
        dwarf_diecu(&declaration, &root, NULL, NULL) ? language_of(&root) : LANGUAGE_OTHER;
    if (language == LANGUAGE_OTHER)
        return die_text(function, DW_AT_name);
    uint32_t at = unit_index(info, root, root);
    unit_walk(info->pool, info->units.at[at]);
    return unit_qualified_name(info->pool, info->units.at[at], &declaration,
                               language == LANGUAGE_CPP);
}

static struct source_line declared_at(Dwarf_Die *function)
{
    return die_line(function, DW_AT_decl_file, DW_AT_decl_line);
}

static bool is_nameless_region(const char *name)
{
    return name && (span_starts(span_of(name), ".omp") || span_starts(span_of(name), "..omp"));
}

/* A lambda, whose name starts with _ZZ, may end above the region, so it does not count. */
static bool may_hold_region(Dwarf_Die *die)
{
    Dwarf_Attribute artificial;
    return dwarf_tag(die) == DW_TAG_subprogram && !dwarf_hasattr(die, DW_AT_declaration) &&
           !dwarf_attr_integrate(die, DW_AT_artificial, &artificial) &&
           !is_nameless_region(die_text(die, DW_AT_name)) &&
           !span_starts(span_of(linkage_name(die)), "_ZZ");
}

/* The last function to start above a region. The instances of a template tie, and then none is. */
static struct source_frame find_region_parent(struct debug_info *info, const struct unit *unit,
                                              struct source_line region)
{
    struct source_frame parent = {0};
    VEC_EACH (candidate, unit->declarations) {
        if (!may_hold_region(&candidate->die))
            continue;
        struct source_line line = declared_at(&candidate->die);
        if (!line.file || strcmp(line.file, region.file) != 0 || line.number > region.number ||
            line.number < parent.declared.number)
            continue;
        const char *name = name_of(info, &candidate->die);
        bool ties = line.number == parent.declared.number &&
                    !span_equal(span_of(name), span_of(parent.name));
        parent = (struct source_frame){.name = ties ? NULL : name, .declared = line};
    }
    return parent;
}

/* After link-time optimisation, only the unit that declared a function has the user's flags. */
static const char *producer_of(Dwarf_Die function)
{
    Dwarf_Die declaration = declaration_of(function), root;
    return dwarf_diecu(&declaration, &root, NULL, NULL) ? die_text(&root, DW_AT_producer) : NULL;
}

static void describe(struct debug_info *info, struct unit *unit, struct scope *scope)
{
    if (scope->is_described)
        return;
    scope->name = name_of(info, &scope->die);
    scope->declared = declared_at(&scope->die);
    /* gcc declares its OpenMP regions nowhere, but their code starts at the directive. */
    if (!scope->declared.file && scope->caller == NO_INDEX)
        scope->declared = unit_first_line(unit, scope->entry);
    scope->producer = producer_of(scope->die);
    scope->called_at = die_line(&scope->die, DW_AT_call_file, DW_AT_call_line);
    if (is_nameless_region(scope->name) && scope->declared.file)
        scope->region_parent = find_region_parent(info, unit, scope->declared);
    scope->is_described = true;
}

static void add_frame(struct code_location *location, const char *name, struct source_line declared,
                      struct source_line at)
{
    if (name && location->frame_count < MOST_SOURCE_FRAMES)
        location->frames[location->frame_count++] = (struct source_frame){name, declared, at};
}

/*
 * Adds the frames down to a scope, whose code is at `line`. Clang before 17 names no parent for an
 * OpenMP region, so the parent is given as a call, in place of the region's own inlined body.
 */
static void add_frames(struct debug_info *info, struct unit *unit, uint32_t index,
                       struct source_line line, struct code_location *location)
{
    struct scope *scope = &unit->scopes.at[index];
    describe(info, unit, scope);
    const struct source_frame *parent = &scope->region_parent;
    if (scope->caller == NO_INDEX) {
        location->producer = scope->producer ? scope->producer : location->producer;
        location->frames[0].declared = scope->declared;
        location->frames[0].at = line;
        add_frame(location, parent->name, parent->declared, line);
        return;
    }
    if (is_nameless_region(scope->name)) {
        add_frames(info, unit, scope->caller, line, location);
        return;
    }
    add_frames(info, unit, scope->caller, scope->called_at, location);
    add_frame(location, scope->name, scope->declared, line);
}

void debug_info_locate(struct debug_info *info, uint64_t address, struct code_location *location)
{
    const struct range *found = ranges_find(&info->code, address);
    if (!found)
        return;
    struct unit *unit = info->units.at[found->value];
    unit_walk(info->pool, unit);
    const char *producer = die_text(&unit->die, DW_AT_producer);
    location->producer = producer ? producer : location->producer;
    location->build_directory = die_text(&unit->skeleton, DW_AT_comp_dir);
    location->has_debug_info = true;
    struct source_line line = unit_line(unit, address);
    const struct range *innermost = ranges_find(&unit->code, address);
    if (innermost)
        add_frames(info, unit, innermost->value, line, location);
    else
        location->frames[0].at = line;
}
