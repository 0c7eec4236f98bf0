#include "debuginfo/unit.h"

/* Far above what compilers emit. It keeps a damaged file from overflowing the stack. */
#define DEEPEST_DIE 1000

const char *die_text(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    const char *text = dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
    return text && *text ? text : NULL;
}

static struct source_line source_line(const char *path, uint64_t number)
{
    return path && number ? (struct source_line){path, (unsigned)number} : (struct source_line){0};
}

/* dwarf_decl_file would do, but up to elfutils 0.188 it refuses file 0, which Clang uses. */
struct source_line die_line(Dwarf_Die *die, unsigned file_attribute, unsigned line_attribute)
{
    Dwarf_Attribute file, line;
    Dwarf_Word index, number;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, file_attribute, &file), &index) ||
        dwarf_formudata(dwarf_attr_integrate(die, line_attribute, &line), &number) ||
        !dwarf_cu_die(file.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (!index && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL))
        return (struct source_line){0};
    return source_line(dwarf_filesrc(files, index, NULL, NULL), number);
}

uint64_t die_add_ranges(struct pool *pool, Dwarf_Die *die, range_list *ranges, size_t value)
{
    Dwarf_Addr base, start, end, first = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        /* Code that the linker dropped is said to be at 0 or 1. */
        if (start > 1 && start < end) {
            ranges_add(pool, ranges, start, end, value);
            first = first ? first : start;
        }
    }
    return first;
}

struct walk {
    struct pool *pool;
    struct unit *unit;
};

/* Where the walk is. */
struct nesting {
    uint32_t scope, owner;
    unsigned depth;
};

/* Returns its index, or NO_INDEX if it has no code. */
static uint32_t add_scope(const struct walk *walk, Dwarf_Die *die, uint32_t caller)
{
    struct unit *unit = walk->unit;
    uint64_t entry = die_add_ranges(walk->pool, die, &unit->code, unit->scopes.count);
    if (!entry)
        return NO_INDEX;
    VEC_PUSH(walk->pool, unit->scopes,
             (struct scope){.die = *die, .caller = caller, .entry = entry});
    return (uint32_t)unit->scopes.count - 1;
}

/* Takes note of a DIE, and tells whether its children matter. */
static bool enter(const struct walk *walk, Dwarf_Die *die, struct nesting *nesting)
{
    struct unit *unit = walk->unit;
    int tag = dwarf_tag(die);
    switch (tag) {
    case DW_TAG_subprogram:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        VEC_PUSH(walk->pool, unit->declarations, (struct declaration){*die, nesting->owner});
        nesting->owner = (uint32_t)unit->declarations.count - 1;
        if (tag != DW_TAG_subprogram)
            return true;
        if (dwarf_hasattr(die, DW_AT_declaration))
            return false;
        nesting->scope = add_scope(walk, die, NO_INDEX);
        return true;
    case DW_TAG_inlined_subroutine:
        if (nesting->scope != NO_INDEX)
            nesting->scope = add_scope(walk, die, nesting->scope);
        return true;
    default:
        return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
    }
}

static void walk_children(const struct walk *walk, Dwarf_Die *parent, struct nesting outer)
{
    Dwarf_Die die;
    if (++outer.depth > DEEPEST_DIE || dwarf_child(parent, &die))
        return;
    do {
        struct nesting nesting = outer;
        if (enter(walk, &die, &nesting))
            walk_children(walk, &die, nesting);
    } while (!dwarf_siblingof(&die, &die));
}

void unit_walk(struct pool *pool, struct unit *unit)
{
    if (unit->is_walked)
        return;
    unit->scopes.count = unit->code.count = unit->declarations.count = 0;
    walk_children(&(struct walk){pool, unit}, &unit->die, (struct nesting){NO_INDEX, NO_INDEX, 0});
    ranges_sort(&unit->code);
    unit->is_walked = true;
}

static int by_position(const void *left, const void *right)
{
    const struct declaration *a = left, *b = right;
    return ORDER((uintptr_t)a->die.addr, (uintptr_t)b->die.addr);
}

const char *unit_qualified_name(struct pool *pool, const struct unit *unit, Dwarf_Die *function,
                                bool names_functions)
{
    const char *name = die_text(function, DW_AT_name);
    struct declaration *at =
        name && unit->declarations.count
            ? bsearch(&(struct declaration){.die = *function}, unit->declarations.at,
                      unit->declarations.count, sizeof *at, by_position)
            : NULL;
    while (at && at->owner != NO_INDEX) {
        at = &unit->declarations.at[at->owner];
        /* The symbol of a contained Fortran procedure does not name its host. */
        if (!names_functions && dwarf_tag(&at->die) == DW_TAG_subprogram)
            break;
        const char *owner = die_text(&at->die, DW_AT_name);
        if (!owner)
            owner = dwarf_tag(&at->die) == DW_TAG_namespace ? "(anonymous namespace)"
                                                            : "{unnamed type}";
        name = pool_printf(pool, "%s::%s", owner, name);
    }
    return name;
}

static struct source_line line_of_row(Dwarf_Line *row)
{
    int number;
    return row && !dwarf_lineno(row, &number)
               ? source_line(dwarf_linesrc(row, NULL, NULL), (unsigned)number)
               : (struct source_line){0};
}

struct source_line unit_line(struct unit *unit, uint64_t address)
{
    return line_of_row(dwarf_getsrc_die(&unit->skeleton, address));
}

struct source_line unit_first_line(struct unit *unit, uint64_t address)
{
    Dwarf_Lines *rows;
    size_t low = 0, high;
    if (dwarf_getsrclines(&unit->skeleton, &rows, &high))
        return (struct source_line){0};
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        Dwarf_Line *row = dwarf_onesrcline(rows, middle);
        Dwarf_Addr start = 0;
        bool ends_earlier_code = false;
        dwarf_lineaddr(row, &start);
        dwarf_lineendsequence(row, &ends_earlier_code);
        if (start < address || (start == address && ends_earlier_code))
            low = middle + 1;
        else
            high = middle;
    }
    return line_of_row(dwarf_onesrcline(rows, low));
}
