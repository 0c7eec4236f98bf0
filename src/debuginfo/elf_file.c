/* Opens ELF files, and searches this machine, never the network, for the file that was recorded. */
#include "debuginfo/elfutils.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <link.h>
#include <linux/fs.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <zlib.h>

#define SYSTEM_DEBUG_FILES "/usr/lib/debug"

bool binaries_can_be_read(void)
{
    return true;
}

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

static void release(void *file)
{
    elf_end(((struct elf_file *)file)->elf);
}

static Elf *open_own_vdso(struct pool *pool)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number. */
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    return elf_memory(memcpy(pool_alloc(pool, size, 1), header, size), size);
}

struct elf_file *elf_file_open(struct pool *parent, const char *path)
{
    if (!path)
        return NULL;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    struct pool *pool = pool_child(parent);
    struct elf_file *file = POOL_NEW(pool, struct elf_file);
    *file = (struct elf_file){.pool = pool, .path = path, .descriptor = pool_descriptor(pool)};
    pool_defer(pool, release, file);
    errno = 0;
    if (!strcmp(path, VDSO_PATH))
        file->elf = open_own_vdso(pool);
    else if ((*file->descriptor = open_regular_file(path)) >= 0)
        file->elf = elf_begin(*file->descriptor, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    bool is_elf = gelf_getehdr(file->elf, &header);
    const void *id = NULL;
    ssize_t id_length = is_elf ? dwelf_elf_gnu_build_id(file->elf, &id) : 0;
    elfutils_check_memory(pool);
    if (!is_elf) {
        pool_free(pool);
        return NULL;
    }
    file->machine = header.e_machine;
    if (id_length > 0)
        file->id = build_id_of((struct span){id, (size_t)id_length});
    return file;
}

GElf_Shdr section_header(Elf_Scn *section)
{
    GElf_Shdr header = {0};
    gelf_getshdr(section, &header);
    return header;
}

struct span section_bytes(Elf_Scn *section)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf ? (struct span){data->d_buf, data->d_size} : NO_SPAN;
}

Elf_Scn *section_named(const struct elf_file *file, const char *name)
{
    size_t names = 0;
    elf_getshdrstrndx(file->elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header = section_header(section);
        if (span_is(span_of(elf_strptr(file->elf, names, header.sh_name)), name))
            return header.sh_type == SHT_NOBITS ? NULL : section;
    }
    return NULL;
}

Elf_Scn *debug_section_named(const struct elf_file *file, const char *name)
{
    Elf_Scn *plain = section_named(file, pool_printf(file->pool, ".debug_%s", name));
    return plain ? plain : section_named(file, pool_printf(file->pool, ".zdebug_%s", name));
}

/* A relinked program often gets the inode number of the old one, but never its generation. */
static bool is_same_inode(const struct elf_file *file, const struct stat *status,
                          const struct binary_evidence *evidence)
{
    long generation = 0;
    if (evidence->generation && !ioctl(*file->descriptor, FS_IOC_GETVERSION, &generation) &&
        generation && (uint32_t)generation != (uint32_t)evidence->generation)
        return false;
    return !evidence->inode || evidence->inode == status->st_ino;
}

/* Looks for the recorded binary at one path, and returns true if the search is over. */
static bool try_path(struct pool *pool, const char *path, const struct binary_evidence *evidence,
                     struct binary_search *search)
{
    struct elf_file *file = elf_file_open(pool, path);
    if (!file)
        return false;
    struct stat status = {0};
    fstat(*file->descriptor, &status);
    double age = evidence->recorded_at - file_modified_at(&status);
    bool same_inode = is_same_inode(file, &status, evidence), matches = same_inode && age >= 0;
    if (evidence->id.digits[0])
        matches = build_id_equal(&file->id, &evidence->id);
    else if (!strcmp(path, VDSO_PATH))
        matches = evidence->is_same_kernel;
    pool_free(file->pool);
    /*
     * perf reads build IDs only when it finishes. If the program was rebuilt during the recording,
     * the ID therefore matches the new file, and only the inode and date reveal the change.
     */
    bool was_rebuilt =
        evidence->is_same_kernel && !same_inode && age >= 0 && age <= evidence->duration;
    if (path == evidence->path && (!matches || was_rebuilt)) {
        search->has_changed = true;
    } else if (matches) {
        search->path = path;
        search->identity = pool_printf(pool, "%ju %ju %.9f", (uintmax_t)status.st_dev,
                                       (uintmax_t)status.st_ino, file_modified_at(&status));
    }
    return matches;
}

struct binary_search binary_find(struct pool *pool, const struct binary_evidence *evidence)
{
    struct binary_search search = {0};
    if (try_path(pool, evidence->path, evidence, &search) || !evidence->id.digits[0])
        return search;
    const char *directory = evidence->recording_directory;
    const char *name = span_base_name(span_of(evidence->path)).at;
    const char *cached =
        build_id_cached(pool, &evidence->id, strcmp(evidence->path, VDSO_PATH) ? "elf" : "vdso");
    if (!try_path(pool, cached, evidence, &search) && directory)
        try_path(pool, pool_printf(pool, "%s/%s", directory, name), evidence, &search);
    return search;
}

static bool has_checksum(const struct elf_file *file, GElf_Word checksum)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(file->elf, &size);
    return crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

/* Looks where gdb does, and where perf and debuginfod's clients keep their copies. */
struct elf_file *elf_file_find_debug_file(struct pool *pool, const struct elf_file *file)
{
    GElf_Word checksum = 0;
    const char *link = dwelf_elf_gnu_debuglink(file->elf, &checksum);
    const char *id = file->id.digits, *home = getenv("HOME");
    const char *directory =
        span_copy(pool, span_between(file->path, span_base_name(span_of(file->path)).at)).at;
    const char *const paths[] = {
        *id ? pool_printf(pool, SYSTEM_DEBUG_FILES "/.build-id/%.2s/%s.debug", id, id + 2) : NULL,
        build_id_cached(pool, &file->id, "debug"),
        *id && home ? pool_printf(pool, "%s/.cache/debuginfod_client/%s/debuginfo", home, id)
                    : NULL,
        link ? pool_printf(pool, "%s%s", directory, link) : NULL,
        link ? pool_printf(pool, "%s.debug/%s", directory, link) : NULL,
        link ? pool_printf(pool, SYSTEM_DEBUG_FILES "%s%s", directory, link) : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct elf_file *candidate = elf_file_open(pool, paths[i]);
        if (!candidate)
            continue;
        if (section_named(candidate, ".symtab") &&
            (*id ? build_id_equal(&candidate->id, &file->id) : has_checksum(candidate, checksum)))
            return candidate;
        pool_free(candidate->pool);
    }
    return NULL;
}
