#include "debuginfo/elf_file.h"

#include <elfutils/libdw.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

/* libelf must be told its version before any other call, and not by two threads at once. */
static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

/*
 * elfutils does not publish its error codes, so the messages are compared. A later error may have
 * replaced the one about memory, and then errno tells. errno alone would not do, since malloc may
 * set it and still succeed.
 */
void elfutils_check_memory(struct pool *pool)
{
    bool lacked_memory = errno == ENOMEM;
    int elf_error = elf_errno(), dwarf_error = dwarf_errno();
    if ((elf_error && (lacked_memory || !strcmp(elf_errmsg(elf_error), "out of memory"))) ||
        (dwarf_error && (lacked_memory || !strcmp(dwarf_errmsg(dwarf_error), "out of memory"))))
        pool_fail_memory(pool);
    errno = 0;
}

static void release(void *resource)
{
    struct elf_file *file = resource;
    elf_end(file->elf);
    if (file->descriptor >= 0)
        close(file->descriptor);
}

static Elf *open_own_vdso(struct elf_file *file)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number. */
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    return elf_memory(memcpy(pool_alloc(file->pool, size, 1), header, size), size);
}

static struct elf_section section_of(Elf_Scn *handle)
{
    struct elf_section section = {0};
    if (gelf_getshdr(handle, &section.header) && section.header.sh_type != SHT_NOBITS)
        section.handle = handle;
    return section;
}

static void read_build_id(struct elf_file *file)
{
    for (Elf_Scn *at = NULL; !file->id.digits[0] && (at = elf_nextscn(file->elf, at));) {
        struct elf_section section = section_of(at);
        if (section.header.sh_type == SHT_NOTE)
            file->id = build_id_in_notes(elf_section_bytes(section));
    }
}

struct elf_file *elf_file_open(struct pool *parent, const char *path)
{
    if (!path)
        return NULL;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    struct pool *pool = pool_child(parent);
    struct elf_file *file = POOL_NEW(pool, struct elf_file);
    *file = (struct elf_file){
        .pool = pool, .path = pool_copy(pool, path, strlen(path)), .descriptor = -1};
    pool_defer(pool, release, file);
    errno = 0;
    if (!strcmp(path, VDSO_PATH))
        file->elf = open_own_vdso(file);
    else if ((file->descriptor = open_regular_file(path)) >= 0)
        file->elf = elf_begin(file->descriptor, ELF_C_READ_MMAP, NULL);
    bool is_elf = file->elf && gelf_getehdr(file->elf, &file->header);
    if (is_elf)
        read_build_id(file);
    elfutils_check_memory(pool);
    if (is_elf)
        return file;
    pool_free(pool);
    return NULL;
}

void elf_file_close(struct elf_file *file)
{
    if (file)
        pool_free(file->pool);
}

void elf_file_close_descriptor(struct elf_file *file)
{
    if (file && file->descriptor >= 0 && !elf_cntl(file->elf, ELF_C_FDREAD)) {
        close(file->descriptor);
        file->descriptor = -1;
    }
}

struct elf_section elf_section_at(const struct elf_file *file, size_t index)
{
    return section_of(elf_getscn(file->elf, index));
}

struct elf_section elf_section_named(const struct elf_file *file, const char *name)
{
    size_t names = 0;
    elf_getshdrstrndx(file->elf, &names);
    for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elf, at));) {
        struct elf_section section = section_of(at);
        if (span_is(span_of(elf_strptr(file->elf, names, section.header.sh_name)), name))
            return section;
    }
    return (struct elf_section){0};
}

Elf_Data *elf_section_data(struct elf_section section)
{
    return section.handle ? elf_getdata(section.handle, NULL) : NULL;
}

struct span elf_section_bytes(struct elf_section section)
{
    const Elf_Data *data = elf_section_data(section);
    return data && data->d_buf ? (struct span){data->d_buf, data->d_size} : NO_SPAN;
}

struct elf_section elf_debug_section(const struct elf_file *file, const char *name)
{
    struct elf_section plain = elf_section_named(file, pool_printf(file->pool, ".debug_%s", name));
    return plain.handle ? plain
                        : elf_section_named(file, pool_printf(file->pool, ".zdebug_%s", name));
}
