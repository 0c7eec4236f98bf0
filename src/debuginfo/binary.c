#include "debuginfo/debug_info.h"

#include <errno.h>

/* DWARF gives these numbers to POWER's registers. */
enum {
    POWER_STACK_POINTER = 1,
    POWER_LINK_REGISTER = 65
};

struct binary {
    struct elf_file *file;
    struct span content; /* This is the whole file. */
    VEC(GElf_Phdr) segments;
    struct symbol_list symbols;
    bool is_stripped;
    const char *compiler;
    struct debug_info *debug_info; /* It may be NULL. */
    Dwarf_CFI *eh_frame;           /* It may be NULL. */
    bool is_in_query;              /* It stays set if a query ran out of memory halfway. */
};

bool binaries_can_be_read(void)
{
    return true;
}

static void release(void *resource)
{
    dwarf_cfi_end(((struct binary *)resource)->eh_frame);
}

static void read_segments(struct pool *pool, struct binary *binary)
{
    size_t count = 0;
    GElf_Phdr segment;
    const char *content = elf_rawfile(binary->file->elf, &binary->content.length);
    binary->content = content ? (struct span){content, binary->content.length} : NO_SPAN;
    elf_getphdrnum(binary->file->elf, &count);
    for (int i = 0; (size_t)i < count && gelf_getphdr(binary->file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            VEC_PUSH(pool, binary->segments, segment);
}

/* Each tool leaves its name in .comment. The start-up files always add gcc's, so others win. */
static const char *read_compiler(struct pool *pool, const struct elf_file *file)
{
    struct span rest = elf_section_bytes(elf_section_named(file, ".comment"));
    struct span compiler = NO_SPAN;
    while (rest.length) {
        struct span name = span_take(&rest, '\0');
        if (span_find(name, " version ") || span_find(name, "Compiler") ||
            (span_starts(name, "GCC: ") && (!compiler.length || span_starts(compiler, "GCC: "))))
            compiler = name;
    }
    return compiler.length ? pool_copy(pool, compiler.at, compiler.length) : NULL;
}

struct binary *binary_open(struct pool *pool, const char *path, bool reads_debug_info)
{
    struct elf_file *file = elf_file_open(pool, path);
    if (!file)
        return NULL;
    struct binary *binary = POOL_NEW(file->pool, struct binary);
    binary->file = file;
    pool_defer(file->pool, release, binary);
    binary->eh_frame = dwarf_getcfi_elf(file->elf);
    binary->compiler = read_compiler(pool, file);
    read_segments(pool, binary);
    elfutils_check_memory(pool);
    struct elf_file *debug =
        elf_debug_section(file, "info").handle ? file : elf_file_find_debug_file(pool, file);
    binary->is_stripped = !(debug && elf_symbols_add(pool, debug, ".symtab", &binary->symbols)) &&
                          !elf_symbols_add(pool, file, ".symtab", &binary->symbols);
    if (binary->is_stripped)
        elf_symbols_add(pool, file, ".dynsym", &binary->symbols);
    elf_symbols_add_stubs(pool, file, &binary->symbols);
    ranges_sort(&binary->symbols.ranges);
    elfutils_check_memory(pool);
    if (debug && reads_debug_info)
        binary->debug_info = debug_info_open(pool, debug);
    elf_file_close_descriptor(debug);
    elf_file_close_descriptor(file);
    elfutils_check_memory(pool);
    return binary;
}

bool binary_is_stripped(const struct binary *binary)
{
    return binary->is_stripped;
}

uint64_t binary_address(const struct binary *binary, uint64_t offset)
{
    VEC_EACH (segment, binary->segments)
        if (offset - segment->p_offset < segment->p_filesz)
            return segment->p_vaddr + (offset - segment->p_offset);
    return 0;
}

bool binary_is_x86_64(const struct binary *binary)
{
    return binary->file->header.e_machine == EM_X86_64;
}

struct span binary_bytes_at(const struct binary *binary, uint64_t address)
{
    VEC_EACH (segment, binary->segments)
        if (address - segment->p_vaddr < segment->p_filesz)
            return span_from(
                span_head(span_from(binary->content, segment->p_offset), segment->p_filesz),
                address - segment->p_vaddr);
    return NO_SPAN;
}

struct binary_symbol binary_symbol_at(const struct binary *binary, uint64_t address)
{
    const struct range *range = ranges_find(&binary->symbols.ranges, address);
    if (!range)
        return (struct binary_symbol){0};
    return (struct binary_symbol){binary->symbols.names.at[range->value], range->start, range->end};
}

/* Other inputs share the binary, and must not use what a failed query left half built. */
static void start_query(struct binary *binary)
{
    if (binary->is_in_query)
        pool_fail_memory(binary->file->pool);
    binary->is_in_query = true;
    errno = 0;
}

static void end_query(struct binary *binary)
{
    elfutils_check_memory(binary->file->pool);
    binary->is_in_query = false;
}

/* Returns the call frame information for an address, which the caller must free, or NULL. */
static Dwarf_Frame *find_frame(const struct binary *binary, uint64_t address)
{
    Dwarf_Frame *frame;
    if (!dwarf_cfi_addrframe(binary->eh_frame, address, &frame))
        return frame;
    Dwarf_CFI *debug_frame = binary->debug_info ? debug_info_frames(binary->debug_info) : NULL;
    return dwarf_cfi_addrframe(debug_frame, address, &frame) ? NULL : frame;
}

static bool has_unlinked_frame(const struct binary *binary, uint64_t address)
{
    Dwarf_Frame *frame = find_frame(binary, address);
    Dwarf_Op room[3], *ops;
    size_t count;
    bool is_linked = !frame ||
                     dwarf_frame_register(frame, POWER_LINK_REGISTER, room, &ops, &count) ||
                     (count && ops[0].atom != DW_OP_regx);
    bool is_unlinked = !is_linked && !dwarf_frame_cfa(frame, &ops, &count) && count &&
                       (ops[0].number != POWER_STACK_POINTER || ops[0].number2);
    free(frame);
    return is_unlinked;
}

void binary_locate(struct binary *binary, uint64_t address, struct code_location *location)
{
    start_query(binary);
    code_location_start(location, symbol_list_find(&binary->symbols, address));
    location->producer = binary->compiler;
    if (location->frame_count && binary->debug_info)
        debug_info_locate(binary->debug_info, address, location);
    if (binary->file->header.e_machine == EM_PPC64)
        location->has_unlinked_frame = has_unlinked_frame(binary, address);
    end_query(binary);
}

/* Reads the expressions that compilers emit: a register and an offset, and at most one load. */
static bool read_expression(const Dwarf_Op *ops, size_t count, struct register_rule *rule)
{
    *rule = (struct register_rule){.base = REGISTER_FRAME};
    for (const Dwarf_Op *op = ops; op < ops + count; op++) {
        if (rule->is_in_memory)
            return false;
        if (op->atom >= DW_OP_breg0 && op->atom < DW_OP_breg0 + REGISTER_COUNT)
            *rule = (struct register_rule){(int32_t)op->number, (uint8_t)(op->atom - DW_OP_breg0),
                                           false};
        else if (op->atom == DW_OP_bregx && op->number < REGISTER_COUNT)
            *rule = (struct register_rule){(int32_t)op->number2, (uint8_t)op->number, false};
        else if (op->atom == DW_OP_plus_uconst)
            rule->offset = (int32_t)((uint32_t)rule->offset + (uint32_t)op->number);
        else if (op->atom == DW_OP_deref)
            rule->is_in_memory = true;
        else if (op->atom != DW_OP_call_frame_cfa)
            return false;
    }
    return count;
}

static bool read_frame(Dwarf_Frame *frame, struct register_rule *rule)
{
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(frame, &ops, &count))
        return false;
    /* A PLT stub's expression goes on to allow for a push that only its first call makes. */
    bool is_stub = count > 2 && ops[1].atom == DW_OP_breg0 + REGISTER_RETURN_ADDRESS;
    return read_expression(ops, is_stub ? 1 : count, rule) && rule->base != REGISTER_FRAME;
}

/* Returns whether the function saved the register. If not, the caller's has the same value. */
static bool read_register(Dwarf_Frame *frame, uint8_t number, struct register_rule *rule)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    bool is_saved = !dwarf_frame_register(frame, number, room, &ops, &count) && count &&
                    read_expression(ops, count, rule) && !rule->is_in_memory;
    if (is_saved)
        rule->is_in_memory = true;
    else
        *rule = (struct register_rule){
            .base = number == REGISTER_STACK_POINTER ? (uint8_t)REGISTER_FRAME : number};
    return is_saved;
}

bool binary_unwind_rule(struct binary *binary, uint64_t address, struct unwind_rule *rule)
{
    start_query(binary);
    Dwarf_Frame *frame = find_frame(binary, address);
    for (int number = 0; frame && number < REGISTER_RETURN_ADDRESS; number++)
        read_register(frame, (uint8_t)number, &rule->registers[number]);
    bool found =
        frame && read_frame(frame, &rule->frame) &&
        read_register(frame, REGISTER_RETURN_ADDRESS, &rule->registers[REGISTER_RETURN_ADDRESS]);
    free(frame);
    end_query(binary);
    return found;
}
