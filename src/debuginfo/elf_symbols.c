/* Opens a binary: lists its segments, and the functions that it names. */
#include "debuginfo/elfutils.h"

#include <unistd.h>

struct candidate {
    uint64_t start, size;
    const char *name;
    uint16_t section;
    uint8_t binding;
};

/* Of several names for one address, the best is the one that perf would show. */
static int best_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = ORDER(a->start, b->start);
    order = order ? order : ORDER(!a->size, !b->size);
    order = order ? order : ORDER(a->binding == STB_WEAK, b->binding == STB_WEAK);
    order = order ? order : ORDER(a->binding != STB_GLOBAL, b->binding != STB_GLOBAL);
    order = order ? order : ORDER(strspn(a->name, "_"), strspn(b->name, "_"));
    order = order ? order : ORDER(strlen(b->name), strlen(a->name));
    return order ? order : strcmp(a->name, b->name);
}

/* Assembly often leaves its functions without a type. ARM marks its code with "$x" and the like. */
static bool names_code(const struct elf_file *file, const GElf_Sym *symbol, const char *name)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    if (!name || !*name || symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS)
        return false;
    return type == STT_FUNC || type == STT_GNU_IFUNC ||
           (type == STT_NOTYPE && *name != '$' && !span_starts(span_of(name), ".L") &&
            GELF_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT &&
            section_header(elf_getscn(file->elf, symbol->st_shndx)).sh_flags & SHF_EXECINSTR);
}

/* A symbol without a size runs to the next one, or to the end of its section. */
static uint64_t end_of_label(const struct elf_file *file, const struct candidate *label,
                             const struct candidate *end)
{
    GElf_Shdr section = section_header(elf_getscn(file->elf, label->section));
    uint64_t limit = section.sh_addr + section.sh_size;
    const struct candidate *next = label;
    while (next < end && next->start == label->start)
        next++;
    return next < end && next->start < limit ? next->start : limit;
}

/* Adds the functions of ".symtab" or ".dynsym", and returns whether the file has that table. */
static bool add_symbols(struct pool *pool, const struct elf_file *file, const char *table,
                        struct symbol_list *list)
{
    Elf_Scn *section = section_named(file, table);
    GElf_Shdr header = section_header(section);
    Elf_Data *data = elf_getdata(section, NULL);
    struct pool *scratch = pool_child(pool);
    VEC(struct candidate) candidates = {0};
    uint64_t thumb_bit = file->machine == EM_ARM, covered = 0;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
        if (names_code(file, &symbol, name))
            VEC_PUSH(scratch, candidates,
                     (struct candidate){symbol.st_value & ~thumb_bit, symbol.st_size, name,
                                        symbol.st_shndx, GELF_ST_BIND(symbol.st_info)});
    }
    VEC_SORT(candidates, best_first);
    VEC_EACH (at, candidates) {
        if ((at > candidates.at && at[-1].start == at->start) ||
            (!at->size && (at->start < covered || header.sh_type == SHT_DYNSYM)))
            continue;
        uint64_t end = at->size ? at->start + at->size
                                : end_of_label(file, at, candidates.at + candidates.count);
        symbol_list_add(pool, list, at->start, end, at->name);
        covered = end > covered ? end : covered;
    }
    pool_free(scratch);
    return data;
}

/* Lists the imported symbols, each at the slot where the loader writes its address. */
static void add_slots(struct pool *pool, const struct elf_file *file, const char *table,
                      struct symbol_list *slots)
{
    Elf_Scn *relocations = section_named(file, table);
    Elf_Scn *symbols = elf_getscn(file->elf, section_header(relocations).sh_link);
    Elf_Data *data = elf_getdata(relocations, NULL), *names = elf_getdata(symbols, NULL);
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
        int index = (int)GELF_R_SYM(relocation.r_info);
        if (index && gelf_getsym(names, index, &symbol))
            symbol_list_add(pool, slots, relocation.r_offset, relocation.r_offset + 1,
                            elf_strptr(file->elf, section_header(symbols).sh_link, symbol.st_name));
    }
}

/* On x86-64 a stub is "jmp *distance(%rip)", perhaps after endbr64 and a prefix. */
static uint64_t slot_of_x86_stub(struct span code, uint64_t address)
{
    const char *start = code.at;
    int32_t distance;
    span_strip_prefix(&code, "\xf3\x0f\x1e\xfa");
    span_strip_prefix(&code, "\xf2");
    if (!span_strip_prefix(&code, "\xff\x25") || code.length < sizeof distance)
        return 0;
    memcpy(&distance, code.at, sizeof distance);
    return address + (uint64_t)(code.at + sizeof distance - start + distance);
}

/* Adds "name@plt" for each stub through which x86-64 code calls another library. */
static void add_stubs(struct pool *pool, const struct elf_file *file, struct symbol_list *list)
{
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got"};
    struct pool *scratch = pool_child(pool);
    struct symbol_list slots = {0};
    add_slots(scratch, file, ".rela.dyn", &slots);
    add_slots(scratch, file, ".rela.plt", &slots);
    ranges_sort(&slots.ranges);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        Elf_Scn *section = section_named(file, sections[i]);
        GElf_Shdr header = section_header(section);
        struct span code = section_bytes(section);
        size_t size = header.sh_entsize == 8 ? 8 : 16;
        for (size_t at = 0; at < code.length; at += size) {
            uint64_t address = header.sh_addr + at;
            const char *name =
                symbol_list_find(&slots, slot_of_x86_stub(span_from(code, at), address)).name;
            if (name)
                symbol_list_add(pool, list, address, address + size,
                                pool_printf(pool, "%s@plt", name));
        }
    }
    pool_free(scratch);
}

static void add_segments(struct pool *pool, const struct elf_file *file, struct binary *binary)
{
    size_t size = 0;
    const char *content = elf_rawfile(file->elf, &size);
    GElf_Phdr header;
    for (int i = 0; content && gelf_getphdr(file->elf, i, &header); i++) {
        struct span bytes = span_from((struct span){content, size}, header.p_offset);
        if (header.p_type == PT_LOAD)
            VEC_PUSH(pool, binary->segments,
                     (struct segment){header.p_offset, header.p_vaddr,
                                      span_head(bytes, header.p_filesz)});
    }
}

/* Closes a file but keeps it mapped, as a recording may name more files than can be open. */
static void close_descriptor(const struct elf_file *file)
{
    if (file && *file->descriptor >= 0 && !elf_cntl(file->elf, ELF_C_FDREAD)) {
        close(*file->descriptor);
        *file->descriptor = -1;
    }
}

struct binary *binary_open(struct pool *pool, const char *path, bool reads_debug_info)
{
    const struct elf_file *file = elf_file_open(pool, path);
    if (!file)
        return NULL;
    struct binary *binary = POOL_NEW(pool, struct binary);
    binary->is_x86_64 = file->machine == EM_X86_64;
    add_segments(pool, file, binary);
    elfutils_check_memory(pool);
    const struct elf_file *debug =
        debug_section_named(file, "info") ? file : elf_file_find_debug_file(file->pool, file);
    binary->is_stripped = !(debug && add_symbols(pool, debug, ".symtab", &binary->symbols)) &&
                          !add_symbols(pool, file, ".symtab", &binary->symbols);
    if (binary->is_stripped)
        add_symbols(pool, file, ".dynsym", &binary->symbols);
    if (binary->is_x86_64)
        add_stubs(pool, file, &binary->symbols);
    ranges_sort(&binary->symbols.ranges);
    elfutils_check_memory(pool);
    binary->debug_info = debug_info_open(file, reads_debug_info ? debug : NULL);
    close_descriptor(debug);
    close_descriptor(file);
    elfutils_check_memory(pool);
    return binary;
}
