/* Searches this machine, and never the network, for the very file that was recorded. */
#include "debuginfo/elf_file.h"

#include <inttypes.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <zlib.h>

#define SYSTEM_DEBUG_FILES "/usr/lib/debug"

/* A linker's new file often gets the old one's inode, but never its generation. */
static bool is_same_inode(const struct elf_file *file, const struct stat *status,
                          const struct binary_evidence *evidence)
{
    long generation = 0;
    if (evidence->generation && !ioctl(file->descriptor, FS_IOC_GETVERSION, &generation) &&
        generation && (uint32_t)generation != (uint32_t)evidence->generation)
        return false;
    return !evidence->inode || evidence->inode == status->st_ino;
}

/* perf reads build IDs when it finishes, so it may note that of a file that was rebuilt meanwhile.
 */
static bool was_rebuilt_while_recording(const struct elf_file *file, const struct stat *status,
                                        const struct binary_evidence *evidence)
{
    double age = evidence->recorded_at - file_modified_at(status);
    return evidence->is_same_kernel && age >= 0 && age <= evidence->duration &&
           !is_same_inode(file, status, evidence);
}

static bool is_recorded_file(const struct elf_file *file, const struct stat *status,
                             const struct binary_evidence *evidence)
{
    if (evidence->id.digits[0])
        return build_id_equal(&file->id, &evidence->id);
    if (!strcmp(file->path, VDSO_PATH))
        return evidence->is_same_kernel;
    return is_same_inode(file, status, evidence) &&
           file_modified_at(status) <= evidence->recorded_at;
}

/* Tries one path, and returns whether the search is over. */
static bool try_path(struct pool *pool, const char *path, const struct binary_evidence *evidence,
                     struct binary_search *search)
{
    struct elf_file *file = elf_file_open(pool, path);
    if (!file)
        return false;
    struct stat status = {0};
    fstat(file->descriptor, &status);
    bool is_same = is_recorded_file(file, &status, evidence);
    bool id_misleads =
        is_same && path == evidence->path && was_rebuilt_while_recording(file, &status, evidence);
    elf_file_close(file);
    search->has_changed |= id_misleads || (!is_same && path == evidence->path);
    if (is_same && !id_misleads) {
        search->path = path;
        search->identity =
            pool_printf(pool, "%" PRIu64 " %" PRIu64 " %.9f", (uint64_t)status.st_dev,
                        (uint64_t)status.st_ino, file_modified_at(&status));
    }
    return is_same;
}

struct binary_search binary_find(struct pool *pool, const struct binary_evidence *evidence)
{
    struct binary_search search = {0};
    if (try_path(pool, evidence->path, evidence, &search) || !evidence->id.digits[0])
        return search;
    struct span name = span_base_name(span_of(evidence->path));
    const char *directory = evidence->recording_directory;
    const char *const copies[] = {
        build_id_cached(pool, &evidence->id, strcmp(evidence->path, VDSO_PATH) ? "elf" : "vdso"),
        directory ? pool_printf(pool, "%s/%s", directory, name.at) : NULL};
    for (size_t i = 0; i < COUNT_OF(copies) && !search.path; i++)
        try_path(pool, copies[i], evidence, &search);
    return search;
}

/* A debug link holds a file's name and, in its last four bytes, that file's checksum. */
static bool has_checksum_of_link(const struct elf_file *candidate, struct span link)
{
    uint32_t wanted;
    size_t size = 0;
    const char *bytes = elf_rawfile(candidate->elf, &size);
    if (!bytes || link.length < sizeof wanted)
        return false;
    memcpy(&wanted, span_end(link) - sizeof wanted, sizeof wanted);
    return crc32_z(0, (const Bytef *)bytes, size) == wanted;
}

/* Lists where gdb looks for a debug file, and where perf and debuginfod's clients keep copies. */
static string_list debug_file_paths(struct pool *pool, const struct elf_file *file,
                                    struct span link)
{
    string_list paths = {0};
    const char *id = file->id.digits, *home = getenv("HOME");
    if (*id) {
        VEC_PUSH(pool, paths,
                 pool_printf(pool, SYSTEM_DEBUG_FILES "/.build-id/%.2s/%s.debug", id, id + 2));
        VEC_PUSH(pool, paths, build_id_cached(pool, &file->id, "debug"));
    }
    if (*id && home)
        VEC_PUSH(pool, paths,
                 pool_printf(pool, "%s/.cache/debuginfod_client/%s/debuginfo", home, id));
    struct span name = span_take(&link, '\0'), path = span_of(file->path);
    struct span directory = span_between(path.at, span_base_name(path).at);
    static const char *const layouts[] = {"%.*s%.*s", "%.*s.debug/%.*s",
                                          SYSTEM_DEBUG_FILES "%.*s%.*s"};
    for (size_t i = 0; name.length && i < COUNT_OF(layouts); i++)
        VEC_PUSH(pool, paths, pool_printf(pool, layouts[i], SPAN_ARGS(directory), SPAN_ARGS(name)));
    return paths;
}

struct elf_file *elf_file_find_debug_file(struct pool *pool, const struct elf_file *file)
{
    struct span link = elf_section_bytes(elf_section_named(file, ".gnu_debuglink"));
    string_list paths = debug_file_paths(pool, file, link);
    VEC_EACH (path, paths) {
        struct elf_file *candidate = elf_file_open(pool, *path);
        if (candidate && elf_section_named(candidate, ".symtab").handle &&
            (file->id.digits[0] ? build_id_equal(&candidate->id, &file->id)
                                : has_checksum_of_link(candidate, link)))
            return candidate;
        elf_file_close(candidate);
    }
    return NULL;
}
