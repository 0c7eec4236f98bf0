#include "debuginfo/debug_info.h"
#include "debuginfo/elf_symbols.h"
#include "debuginfo/unwind_rule.h"

struct binary {
    struct elf_file *file;
    VEC(GElf_Phdr) segments;
    struct symbol_list symbols;
    bool is_stripped;
    const char *compiler;
    struct debug_info *debug_info; /* or NULL */
    Dwarf_CFI *frames;             /* the rules of .eh_frame, or NULL */
};

bool binaries_can_be_read(void)
{
    return true;
}

static void release(void *resource)
{
    struct binary *binary = resource;
    if (binary->frames)
        dwarf_cfi_end(binary->frames);
}

static void read_segments(struct pool *pool, struct binary *binary)
{
    const struct elf_file *file = binary->file;
    size_t count = 0;
    GElf_Phdr segment;
    elf_getphdrnum(file->elf, &count);
    for (int i = 0; (size_t)i < count && gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            VEC_PUSH(pool, binary->segments, segment);
}

/* Each tool leaves its name in .comment. gcc's is always there, from the start-up files. */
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
    binary->frames = dwarf_getcfi_elf(file->elf);
    binary->compiler = read_compiler(pool, file);
    read_segments(pool, binary);
    struct elf_file *debug =
        elf_file_has_debug_info(file) ? file : elf_file_find_debug_file(pool, file);
    binary->is_stripped = !(debug && elf_symbols_add(pool, debug, ".symtab", &binary->symbols)) &&
                          !elf_symbols_add(pool, file, ".symtab", &binary->symbols);
    if (binary->is_stripped)
        elf_symbols_add(pool, file, ".dynsym", &binary->symbols);
    elf_symbols_add_stubs(pool, file, &binary->symbols);
    ranges_sort(&binary->symbols.ranges);
    if (debug && reads_debug_info)
        binary->debug_info = debug_info_open(pool, debug);
    elf_file_let_go(debug);
    elf_file_let_go(file);
    return binary;
}

bool binary_is_stripped(const struct binary *binary)
{
    return binary->is_stripped;
}

/* Symbols and DWARF use the addresses that the linker chose, not offsets in the file. */
static bool find_address(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    VEC_EACH (segment, binary->segments) {
        *address = segment->p_vaddr + (offset - segment->p_offset);
        if (offset - segment->p_offset < segment->p_filesz)
            return true;
    }
    return false;
}

void binary_locate(struct binary *binary, uint64_t offset, struct code_location *location)
{
    uint64_t address = 0;
    const char *name =
        find_address(binary, offset, &address) ? symbol_list_find(&binary->symbols, address) : NULL;
    code_location_start(location, name);
    location->producer = binary->compiler;

    if (name && binary->debug_info)
        debug_info_locate(binary->debug_info, address, location);
}

bool binary_unwind_rule(struct binary *binary, uint64_t offset, struct unwind_rule *rule)
{
    uint64_t address = 0;
    return find_address(binary, offset, &address) &&
           (unwind_rule_find(binary->frames, address, rule) ||
            (binary->debug_info &&
             unwind_rule_find(debug_info_frames(binary->debug_info), address, rule)));
}
