/*
 * Finds the line and the inlined calls at an address. DWARF describes each compilation unit as a
 * tree, whose entries are called DIEs. A unit is read only when an address in it is asked for.
 */
#include "debuginfo/elfutils.h"

#include <errno.h>

/* These limits keep a damaged file from causing an endless loop or a stack overflow. */
#define MOST_REFERENCES 16
#define DEEPEST_DIE 1000

struct function_description {
    const char *name, *producer;
    struct source_line declared, called_at;
    /* For an OpenMP region of Clang before 17, this is the function that contains the region. */
    struct source_frame region_parent;
};

/* A scope is a function, an inlined call, or a namespace, module or type that may hold one. */
struct scope {
    Dwarf_Die die;
    /* The parent is an index of the unit's `scopes`, or NO_INDEX at the top level. */
    uint32_t parent;
    uint64_t entry; /* The scope's code starts here. A scope without code has 0. */
    /* The description is NULL until an address in the scope is looked up. */
    const struct function_description *description;
};

struct unit {
    Dwarf_Die die;
    /*
     * With -gsplit-dwarf, a unit's addresses and lines stay in the binary, in a skeleton unit. For
     * a unit that is not split, `skeleton` equals `die`.
     */
    Dwarf_Die skeleton;
    bool is_read;
    enum debug_state state;
    VEC(struct scope) scopes; /* The scopes are in the order of the file. */
    range_list code;          /* A range's value is an index of `scopes`. */
    struct line_table lines;
};

/* libdw exits when it runs out of memory, unless a handler, which gets no argument, jumps away. */
static _Thread_local struct pool *pool_of_libdw;

__attribute__((__noreturn__)) static void fail_in_libdw(void)
{
    pool_fail_memory(pool_of_libdw);
}

/* Other inputs share the binary, and must not use what a failed query has left half built. */
void debug_info_start_query(struct debug_info *info)
{
    if (info->is_in_query)
        pool_fail_memory(info->pool);
    info->is_in_query = true;
    pool_of_libdw = info->pool;
    errno = 0;
}

void debug_info_end_query(struct debug_info *info)
{
    elfutils_check_memory(info->pool);
    info->is_in_query = false;
}

/* Returns a text attribute of the DIE, or of the declaration that it refers to, or NULL. */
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

/* Lists the units and their code, as Clang writes no .debug_aranges. Returns false on damage. */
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

/* Compilers leave their names in .comment. The start-up files always add gcc's, so others win. */
static const char *read_compiler(const struct elf_file *file)
{
    struct span rest = section_bytes(section_named(file, ".comment"));
    struct span compiler = NO_SPAN;
    while (rest.length) {
        struct span name = span_take(&rest, '\0');
        if (span_find(name, " version ") || span_find(name, "Compiler") ||
            (span_starts(name, "GCC: ") && (!compiler.length || span_starts(compiler, "GCC: "))))
            compiler = name;
    }
    return compiler.length ? span_copy(file->pool, compiler).at : NULL;
}

static void release(void *resource)
{
    struct debug_info *info = resource;
    dwarf_end(info->dwarf);
    dwarf_cfi_end(info->eh_frame);
}

struct debug_info *debug_info_open(const struct elf_file *file, const struct elf_file *debug)
{
    struct pool *pool = pool_of_libdw = file->pool;
    struct debug_info *info = POOL_NEW(pool, struct debug_info);
    *info = (struct debug_info){
        .pool = pool, .compiler = read_compiler(file), .is_power = file->machine == EM_PPC64};
    /*
     * libdw must be released while both files are open. A separate debug file is closed before the
     * binary, so the release is tied to the debug file's pool.
     */
    pool_defer(debug ? debug->pool : pool, release, info);
    info->eh_frame = dwarf_getcfi_elf(file->elf);
    if (!debug)
        return info;
    info->dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
    elfutils_check_memory(pool);
    if (info->dwarf)
        dwarf_new_oom_handler(info->dwarf, fail_in_libdw);
    /*
     * dwarf_begin_elf has decompressed every section that it can, so a section that is still
     * compressed is in a format that this libdw cannot read.
     */
    info->line_programs = section_bytes(debug_section_named(debug, "line"));
    Elf_Scn *entries = debug_section_named(debug, "info");
    if (section_header(entries).sh_flags & SHF_COMPRESSED)
        info->state_outside_units = DEBUG_INFO_COMPRESSED;
    else if (entries && !(info->dwarf && list_units(info)))
        info->state_outside_units = DEBUG_INFO_DAMAGED;
    return info;
}

/* Adds the scopes among the descendants of `parent`. `outer` is the nearest scope around them. */
static void add_scopes(struct pool *pool, struct unit *unit, Dwarf_Die *parent, uint32_t outer,
                       unsigned depth)
{
    Dwarf_Die die;
    int status = depth == DEEPEST_DIE ? -1 : dwarf_child(parent, &die);
    for (; !status; status = dwarf_siblingof(&die, &die)) {
        uint32_t index = (uint32_t)unit->scopes.count;
        struct scope scope = {.die = die, .parent = outer};
        bool only_declares = false;
        switch (dwarf_tag(&die)) {
        case DW_TAG_lexical_block:
        case DW_TAG_try_block:
        case DW_TAG_catch_block:
            add_scopes(pool, unit, &die, outer, depth + 1);
            continue;
        case DW_TAG_inlined_subroutine:
            /* Calls inlined into a function that the linker dropped have false addresses. */
            if (outer == NO_INDEX || !unit->scopes.at[outer].entry)
                continue;
            scope.entry = add_ranges(pool, &die, &unit->code, index);
            break;
        case DW_TAG_subprogram:
            only_declares = dwarf_hasattr(&die, DW_AT_declaration);
            scope.entry = only_declares ? 0 : add_ranges(pool, &die, &unit->code, index);
            break;
        case DW_TAG_namespace:
        case DW_TAG_module:
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
            break;
        default:
            continue;
        }
        VEC_PUSH(pool, unit->scopes, scope);
        if (!only_declares)
            add_scopes(pool, unit, &die, index, depth + 1);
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
    add_scopes(info->pool, unit, &unit->die, NO_INDEX, 0);
    ranges_sort(&unit->code);
    return unit;
}

/*
 * Returns the line table's row for an address, or a row of zeroes. The table is read on first use,
 * since most units are read only to find a function's name.
 */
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
    const struct scope *a = left, *b = right;
    return ORDER((uintptr_t)a->die.addr, (uintptr_t)b->die.addr);
}

/*
 * gcc gives no linkage name to a C++ or Fortran function that other files cannot see. Its name is
 * then put together from the declarations that hold it: "space::type::name". A lambda has no line
 * either, so an empty `declared` is set to the line of its closure type.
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
    struct scope *at = NULL;
    if (unit->scopes.count)
        at = bsearch(&(struct scope){.die = declaration}, unit->scopes.at, unit->scopes.count,
                     sizeof *at, by_position);
    while (at && at->parent != NO_INDEX) {
        at = &unit->scopes.at[at->parent];
        int tag = dwarf_tag(&at->die);
        /* A contained Fortran procedure is named without its host, as its symbol is. */
        if (!is_cpp(language) && tag == DW_TAG_subprogram)
            break;
        if (!declared->file && tag == DW_TAG_structure_type)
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

/*
 * Tells whether a DIE is a function that may contain an OpenMP region. A lambda (_ZZ...) is ruled
 * out, since it may start above the region but also end there, inside the real parent.
 */
static bool may_hold_region(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_subprogram && !dwarf_hasattr(die, DW_AT_declaration) &&
           !dwarf_hasattr_integrate(die, DW_AT_artificial) &&
           !is_nameless_region(die_text(die, DW_AT_name)) &&
           !span_starts(span_of(linkage_name(die)), "_ZZ");
}

/*
 * Finds the function that contains an OpenMP region: the last one to start above the region in its
 * source file. All instances of a template start on one line, so in a template the name is NULL.
 */
static struct source_frame find_region_parent(struct debug_info *info, const struct unit *unit,
                                              struct source_line region)
{
    struct source_frame parent = {0};
    VEC_EACH (candidate, unit->scopes) {
        if (!may_hold_region(&candidate->die))
            continue;
        struct source_line line = die_line(&candidate->die, DW_AT_decl_file, DW_AT_decl_line);
        if (!line.file || strcmp(line.file, region.file) != 0 || line.number > region.number ||
            line.number < parent.declared.number)
            continue;
        const char *name = name_of(info, &candidate->die, &line);
        bool ties = line.number == parent.declared.number &&
                    !span_equal(span_of(name), span_of(parent.name));
        parent = (struct source_frame){.name = ties ? NULL : name, .declared = line};
    }
    return parent;
}

static bool is_inlined(struct scope *scope)
{
    return dwarf_tag(&scope->die) == DW_TAG_inlined_subroutine;
}

static const struct function_description *describe(struct debug_info *info, struct unit *unit,
                                                   struct scope *scope)
{
    struct function_description *function = POOL_NEW(info->pool, struct function_description);
    function->declared = die_line(&scope->die, DW_AT_decl_file, DW_AT_decl_line);
    function->called_at = die_line(&scope->die, DW_AT_call_file, DW_AT_call_line);
    function->name = name_of(info, &scope->die, &function->declared);
    /*
     * gcc gives the function of an OpenMP region no line of declaration. The first line of its code
     * is used, which is that of the directive.
     */
    if (!function->declared.file && !is_inlined(scope)) {
        const struct line_row *row = find_line(info, unit, scope->entry);
        function->declared = line_in_unit(&unit->skeleton, row->first_file, row->first_line);
    }
    /* After link-time optimisation, only the unit that declared a function has the user's flags. */
    Dwarf_Die declaration = declaration_of(scope->die), root;
    if (dwarf_diecu(&declaration, &root, NULL, NULL))
        function->producer = die_text(&root, DW_AT_producer);
    if (is_nameless_region(function->name) && function->declared.file)
        function->region_parent = find_region_parent(info, unit, function->declared);
    return function;
}

static void add_frame(struct code_location *location, const char *name, struct source_line declared,
                      struct source_line at)
{
    if (name && location->frame_count < MOST_SOURCE_FRAMES)
        location->frames[location->frame_count++] = (struct source_frame){name, declared, at};
}

/*
 * Adds a frame for the symbol and each inlined call down to a scope, whose code is at `line`. An
 * OpenMP region that Clang left nameless gets one frame, named after the function around it.
 */
static void add_frames(struct debug_info *info, struct unit *unit, uint32_t index,
                       struct source_line line, struct code_location *location)
{
    struct scope *scope = &unit->scopes.at[index];
    if (!scope->description)
        scope->description = describe(info, unit, scope);
    const struct function_description *function = scope->description;
    if (!is_inlined(scope)) {
        if (function->producer)
            location->facts.producer = function->producer;
        location->frames[0].declared = function->declared;
        location->frames[0].at = line;
        add_frame(location, function->region_parent.name, function->region_parent.declared, line);
    } else if (is_nameless_region(function->name)) {
        add_frames(info, unit, scope->parent, line, location);
    } else {
        add_frames(info, unit, scope->parent, function->called_at, location);
        add_frame(location, function->name, function->declared, line);
        /*
         * With Clang's -gline-tables-only, an inlined "geo::Vec::norm(double)" is named just
         * "norm", and has neither a linkage name nor a line of declaration.
         */
        if (!function->declared.file && !linkage_name(&scope->die) &&
            !dwarf_hasattr_integrate(&scope->die, DW_AT_artificial) &&
            is_cpp(dwarf_srclang(&unit->die)))
            location->facts.debug_state = DEBUG_INFO_SHORT_NAMES;
    }
}

static void locate_in_unit(struct debug_info *info, uint64_t address,
                           struct code_location *location)
{
    const struct range *found = ranges_find(&info->code, address);
    if (!found) {
        location->facts.debug_state = info->state_outside_units;
        return;
    }
    struct unit *unit = read_unit(info, found->value);
    const char *producer = die_text(&unit->die, DW_AT_producer);
    if (producer)
        location->facts.producer = producer;
    location->facts.build_directory = die_text(&unit->skeleton, DW_AT_comp_dir);
    const struct line_row *row = find_line(info, unit, address);
    location->frames[0].at = line_in_unit(&unit->skeleton, row->file, row->line);
    location->facts.debug_state = unit->state;
    const struct range *innermost = ranges_find(&unit->code, address);
    if (innermost)
        add_frames(info, unit, innermost->value, location->frames[0].at, location);
}

void binary_locate(struct binary *binary, uint64_t address, struct code_location *location)
{
    struct debug_info *info = binary->debug_info;
    debug_info_start_query(info);
    code_location_start(location, symbol_list_find(&binary->symbols, address).name);
    location->facts.producer = info->compiler;
    if (location->frames[0].name)
        locate_in_unit(info, address, location);
    location->facts.return_is_unsaved = info->is_power && return_is_unsaved(info, address);
    debug_info_end_query(info);
}
