/* DWARF describes each compilation unit as a tree, whose entries are called DIEs. */
#include "debuginfo/debug_info.h"

/* Compilers stay far below these, which keep a damaged file from looping or overflowing the stack.
 */
#define MOST_REFERENCES 16
#define DEEPEST_DIE 1000

/* A function's code, or a call that was inlined into such code. */
struct scope {
    Dwarf_Die die;
    uint32_t caller; /* A call was inlined into this scope. A function's own code has NO_INDEX. */
    uint64_t entry;
    bool is_described; /* The fields below are filled in when a sample first needs them. */
    const char *name, *producer;
    struct source_line declared, called_at;
    /* The parent is named only for old Clang's OpenMP regions. */
    struct source_frame region_parent;
};

/* A function, or a namespace, module or type that may hold one. */
struct declaration {
    Dwarf_Die die;
    uint32_t owner; /* This is the declaration that holds it, or NO_INDEX. */
};

struct unit {
    Dwarf_Die die;
    Dwarf_Die skeleton; /* Under -gsplit-dwarf, this other DIE has the addresses and lines. */
    bool is_read;
    enum debug_state state;
    VEC(struct scope) scopes;
    range_list code;                      /* A range's value is an index of `scopes`. */
    VEC(struct declaration) declarations; /* They are in the order of the file. */
    struct line_table lines;
};

struct debug_info {
    struct pool *pool;
    Dwarf *dwarf;
    struct span line_programs;
    enum debug_state state_outside_units;
    VEC(struct unit *) units;
    struct map units_by_handle;
    range_list code; /* A range's value is an index of `units`. */
};

/* libdw exits when it runs out of memory, unless a handler jumps away. That gets no argument. */
static _Thread_local struct pool *pool_of_libdw;

__attribute__((__noreturn__)) static void fail_in_libdw(void)
{
    pool_fail_memory(pool_of_libdw);
}

static void release(void *resource)
{
    dwarf_end(((struct debug_info *)resource)->dwarf);
}

/* Also looks in the declaration that the DIE refers to. */
static const char *die_text(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    const char *text = dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
    return text && *text ? text : NULL;
}

static struct source_line line_in_unit(Dwarf_Die *unit, uint64_t file, uint64_t number)
{
    Dwarf_Files *files;
    const char *path =
        dwarf_getsrcfiles(unit, &files, NULL) ? NULL : dwarf_filesrc(files, file, NULL, NULL);
    return path && number ? (struct source_line){path, (unsigned)number} : (struct source_line){0};
}

/* dwarf_decl_file would do, but up to elfutils 0.188 it refuses file 0, which Clang uses. */
static struct source_line die_line(Dwarf_Die *die, unsigned file_attribute, unsigned line_attribute)
{
    Dwarf_Attribute file, line;
    Dwarf_Word index, number;
    Dwarf_Die unit;
    Dwarf_Half version;
    if (dwarf_formudata(dwarf_attr_integrate(die, file_attribute, &file), &index) ||
        dwarf_formudata(dwarf_attr_integrate(die, line_attribute, &line), &number) ||
        !dwarf_cu_die(file.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (!index && version < 5))
        return (struct source_line){0};
    return line_in_unit(&unit, index, number);
}

/* Adds the code that a DIE covers, and returns its first address, or 0 if it has none. */
static uint64_t add_ranges(struct pool *pool, Dwarf_Die *die, range_list *ranges, size_t value)
{
    Dwarf_Addr base, start, end, first = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (code_was_linked(start, end)) {
            ranges_add(pool, ranges, start, end, value);
            first = first ? first : start;
        }
    }
    return first;
}

static uint32_t unit_index(struct debug_info *info, Dwarf_Die die, Dwarf_Die skeleton)
{
    struct key key = key_number((uintptr_t)die.cu);
    uint32_t at = *map_insert(info->pool, &info->units_by_handle, key, info->units.count);
    if (at == info->units.count) {
        VEC_PUSH(info->pool, info->units, POOL_NEW(info->pool, struct unit));
        *info->units.at[at] =
            (struct unit){.die = die, .skeleton = skeleton, .state = DEBUG_INFO_WHOLE};
        dwarf_new_oom_handler(dwarf_cu_getdwarf(die.cu), fail_in_libdw);
    }
    return at;
}

/* Clang writes no .debug_aranges, so each unit is asked for its code. Returns false on damage. */
static bool list_units(struct debug_info *info)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die die, split;
    uint8_t type;
    int status;
    bool is_sound = true;
    while (!(status = dwarf_get_units(info->dwarf, unit, &unit, NULL, &type, &die, &split))) {
        int tag = die.addr ? dwarf_tag(&die) : 0;
        if (tag == DW_TAG_type_unit || tag == DW_TAG_partial_unit)
            continue;
        if (tag != DW_TAG_compile_unit && tag != DW_TAG_skeleton_unit) {
            is_sound = false;
            continue;
        }
        uint32_t at = unit_index(info, type == DW_UT_skeleton && split.addr ? split : die, die);
        if (type == DW_UT_skeleton && !split.addr)
            info->units.at[at]->state = DEBUG_INFO_LACKS_DWO;
        add_ranges(info->pool, &die, &info->code, at);
        elfutils_check_memory(info->pool);
    }
    ranges_sort(&info->code);
    return is_sound && status > 0;
}

struct debug_info *debug_info_open(struct pool *pool, const struct elf_file *file)
{
    /* It lives in the file's pool, so that libdw is ended before the file is closed. */
    struct debug_info *info = POOL_NEW(file->pool, struct debug_info);
    pool_defer(file->pool, release, info);
    pool_of_libdw = info->pool = pool;
    info->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    elfutils_check_memory(pool);
    if (info->dwarf)
        dwarf_new_oom_handler(info->dwarf, fail_in_libdw);
    /* By now libdw has unpacked every section that it can. */
    info->line_programs = elf_section_bytes(elf_debug_section(file, "line"));
    struct elf_section entries = elf_debug_section(file, "info");
    if (entries.header.sh_flags & SHF_COMPRESSED)
        info->state_outside_units = DEBUG_INFO_COMPRESSED;
    else if (entries.handle && !(info->dwarf && list_units(info)))
        info->state_outside_units = DEBUG_INFO_DAMAGED;
    return info;
}

Dwarf_CFI *debug_info_frames(struct debug_info *info)
{
    pool_of_libdw = info->pool;
    return dwarf_getcfi(info->dwarf);
}

/* The scope and the declaration that hold a DIE. Each may be NO_INDEX. */
struct nesting {
    uint32_t scope, owner;
    unsigned depth;
};

/* Returns the new scope's index, or NO_INDEX if the DIE has no code. */
static uint32_t add_scope(struct pool *pool, struct unit *unit, Dwarf_Die *die, uint32_t caller)
{
    uint64_t entry = add_ranges(pool, die, &unit->code, unit->scopes.count);
    if (!entry)
        return NO_INDEX;
    VEC_PUSH(pool, unit->scopes, (struct scope){.die = *die, .caller = caller, .entry = entry});
    return (uint32_t)unit->scopes.count - 1;
}

/* Adds a DIE to the unit's scopes and declarations, and returns whether its children matter. */
static bool add_die(struct pool *pool, struct unit *unit, Dwarf_Die *die, struct nesting *nesting)
{
    int tag = dwarf_tag(die);
    switch (tag) {
    case DW_TAG_subprogram:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        VEC_PUSH(pool, unit->declarations, (struct declaration){*die, nesting->owner});
        nesting->owner = (uint32_t)unit->declarations.count - 1;
        if (tag != DW_TAG_subprogram)
            return true;
        if (dwarf_hasattr(die, DW_AT_declaration))
            return false;
        nesting->scope = add_scope(pool, unit, die, NO_INDEX);
        return true;
    case DW_TAG_inlined_subroutine:
        if (nesting->scope != NO_INDEX)
            nesting->scope = add_scope(pool, unit, die, nesting->scope);
        return true;
    default:
        return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
    }
}

static void add_children(struct pool *pool, struct unit *unit, Dwarf_Die *parent,
                         struct nesting outer)
{
    Dwarf_Die die;
    int status = ++outer.depth > DEEPEST_DIE ? -1 : dwarf_child(parent, &die);
    for (; !status; status = dwarf_siblingof(&die, &die)) {
        struct nesting nesting = outer;
        if (add_die(pool, unit, &die, &nesting))
            add_children(pool, unit, &die, nesting);
    }
    if (status < 0)
        unit->state = DEBUG_INFO_DAMAGED;
}

static struct unit *read_unit(struct debug_info *info, uint32_t index)
{
    struct unit *unit = info->units.at[index];
    if (unit->is_read)
        return unit;
    unit->is_read = true;
    add_children(info->pool, unit, &unit->die, (struct nesting){NO_INDEX, NO_INDEX, 0});
    ranges_sort(&unit->code);
    return unit;
}

/* Most units are read only for a name, so the lines wait until an address needs them. */
static const struct line_row *find_line(struct debug_info *info, struct unit *unit,
                                        uint64_t address)
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    if (!unit->lines.rows.at) {
        VEC_RESERVE(info->pool, unit->lines.rows, 1);
        if (dwarf_formudata(dwarf_attr(&unit->skeleton, DW_AT_stmt_list, &attribute), &offset) ||
            !line_table_read(info->pool, span_from(info->line_programs, offset), &unit->lines) ||
            dwarf_getsrcfiles(&unit->skeleton, &(Dwarf_Files *){NULL}, NULL))
            unit->state = DEBUG_INFO_DAMAGED;
    }
    static const struct line_row no_line = {0};
    const struct range *found = ranges_find(&unit->lines.code, address);
    return found ? &unit->lines.rows.at[found->value] : &no_line;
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

static bool is_cpp(int language)
{
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

static bool is_modern_fortran(int language)
{
    return language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95 ||
           language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08;
}

static const char *linkage_name(Dwarf_Die *function)
{
    const char *name = die_text(function, DW_AT_linkage_name);
    return name ? name : die_text(function, DW_AT_MIPS_linkage_name);
}

static int by_position(const void *left, const void *right)
{
    const struct declaration *a = left, *b = right;
    return ORDER((uintptr_t)a->die.addr, (uintptr_t)b->die.addr);
}

/*
 * gcc gives no linkage name to a C++ or Fortran function that other files cannot see. Its name is
 * then put together from the declarations that hold it: "space::type::name". A lambda has no line
 * either, and gets that of its closure type in `declared`, unless that is NULL.
 */
static const char *name_of(struct debug_info *info, Dwarf_Die *function,
                           struct source_line *declared)
{
    const char *name = linkage_name(function);
    if (name)
        return name;
    name = die_text(function, DW_AT_name);
    Dwarf_Die declaration = declaration_of(*function), root;
    int language = dwarf_diecu(&declaration, &root, NULL, NULL) ? dwarf_srclang(&root) : 0;
    if (!name || !(is_cpp(language) || is_modern_fortran(language)))
        return name;
    const struct unit *unit = read_unit(info, unit_index(info, root, root));
    struct declaration *at = NULL;
    if (unit->declarations.count)
        at = bsearch(&(struct declaration){.die = declaration}, unit->declarations.at,
                     unit->declarations.count, sizeof *at, by_position);
    while (at && at->owner != NO_INDEX) {
        at = &unit->declarations.at[at->owner];
        int tag = dwarf_tag(&at->die);
        /* The symbol of a contained Fortran procedure does not name the procedure around it. */
        if (!is_cpp(language) && tag == DW_TAG_subprogram)
            break;
        if (declared && !declared->file && tag == DW_TAG_structure_type)
            *declared = die_line(&at->die, DW_AT_decl_file, DW_AT_decl_line);
        const char *owner = die_text(&at->die, DW_AT_name);
        if (!owner)
            owner = tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed type}";
        name = pool_printf(info->pool, "%s::%s", owner, name);
    }
    return name;
}

/* Clang before 17 gives an OpenMP region a name that does not say which function it is in. */
static bool is_nameless_region(const char *name)
{
    return span_starts(span_of(name), ".omp") || span_starts(span_of(name), "..omp");
}

/* A lambda, whose name starts with _ZZ, may end above the region, so it is no candidate. */
static bool may_hold_region(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_subprogram && !dwarf_hasattr(die, DW_AT_declaration) &&
           !dwarf_hasattr_integrate(die, DW_AT_artificial) &&
           !is_nameless_region(die_text(die, DW_AT_name)) &&
           !span_starts(span_of(linkage_name(die)), "_ZZ");
}

/*
 * The parent is the last function to start above the region. The instances of a template all start
 * on one line, so the parent of a region in a template stays unknown.
 */
static struct source_frame find_region_parent(struct debug_info *info, const struct unit *unit,
                                              struct source_line region)
{
    struct source_frame parent = {0};
    VEC_EACH (candidate, unit->declarations) {
        if (!may_hold_region(&candidate->die))
            continue;
        struct source_line line = die_line(&candidate->die, DW_AT_decl_file, DW_AT_decl_line);
        if (!line.file || strcmp(line.file, region.file) != 0 || line.number > region.number ||
            line.number < parent.declared.number)
            continue;
        const char *name = name_of(info, &candidate->die, NULL);
        bool ties = line.number == parent.declared.number &&
                    !span_equal(span_of(name), span_of(parent.name));
        parent = (struct source_frame){.name = ties ? NULL : name, .declared = line};
    }
    return parent;
}

static void describe_scope(struct debug_info *info, struct unit *unit, struct scope *scope)
{
    scope->declared = die_line(&scope->die, DW_AT_decl_file, DW_AT_decl_line);
    scope->name = name_of(info, &scope->die, &scope->declared);
    /* gcc declares its OpenMP regions nowhere, but their code starts at the directive. */
    if (!scope->declared.file && scope->caller == NO_INDEX) {
        const struct line_row *row = find_line(info, unit, scope->entry);
        scope->declared = line_in_unit(&unit->skeleton, row->first_file, row->first_line);
    }
    /* After link-time optimisation, only the unit that declared a function has the user's flags. */
    Dwarf_Die declaration = declaration_of(scope->die), root;
    if (dwarf_diecu(&declaration, &root, NULL, NULL))
        scope->producer = die_text(&root, DW_AT_producer);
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
 * Adds the frames from the symbol down to a scope, whose code is at `line`. A nameless region gets
 * its parent as an inlined call, in place of its own inlined body.
 */
static void add_frames(struct debug_info *info, struct unit *unit, uint32_t index,
                       struct source_line line, struct code_location *location)
{
    struct scope *scope = &unit->scopes.at[index];
    if (!scope->is_described)
        describe_scope(info, unit, scope);
    if (scope->caller == NO_INDEX) {
        location->producer = scope->producer ? scope->producer : location->producer;
        location->frames[0].declared = scope->declared;
        location->frames[0].at = line;
        add_frame(location, scope->region_parent.name, scope->region_parent.declared, line);
    } else if (is_nameless_region(scope->name)) {
        add_frames(info, unit, scope->caller, line, location);
    } else {
        add_frames(info, unit, scope->caller, scope->called_at, location);
        add_frame(location, scope->name, scope->declared, line);
        /* Clang's -gline-tables-only leaves only "norm" of "geo::Vec::norm(double)". */
        if (!scope->declared.file && !linkage_name(&scope->die) &&
            !dwarf_hasattr_integrate(&scope->die, DW_AT_artificial) &&
            is_cpp(dwarf_srclang(&unit->die)))
            location->debug_state = DEBUG_INFO_SHORT_NAMES;
    }
}

void debug_info_locate(struct debug_info *info, uint64_t address, struct code_location *location)
{
    const struct range *found = ranges_find(&info->code, address);
    if (!found) {
        location->debug_state = info->state_outside_units;
        return;
    }
    pool_of_libdw = info->pool;
    struct unit *unit = read_unit(info, found->value);
    const char *producer = die_text(&unit->die, DW_AT_producer);
    location->producer = producer ? producer : location->producer;
    location->build_directory = die_text(&unit->skeleton, DW_AT_comp_dir);
    const struct line_row *row = find_line(info, unit, address);
    location->frames[0].at = line_in_unit(&unit->skeleton, row->file, row->line);
    location->debug_state = unit->state;
    const struct range *innermost = ranges_find(&unit->code, address);
    if (innermost)
        add_frames(info, unit, innermost->value, location->frames[0].at, location);
}
