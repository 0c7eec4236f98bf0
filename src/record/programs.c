#include "record/programs.h"

#include "base/limits.h"
#include "record/output.h"
#include "record/shell.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reading more than this before every round would take too long. */
#define LARGEST_RELOADED ((off_t)(128 * MEBIBYTE))

string_list programs_of(struct pool *pool, const char *command)
{
    string_list words = shell_scan(pool, command).words, programs = {0};
    struct stat status;
    VEC_EACH (word, words)
        if (!stat(*word, &status) && S_ISREG(status.st_mode) && status.st_mode & S_IXUSR)
            VEC_PUSH(pool, programs, *word);
    return programs;
}

static void close_file(void *file)
{
    if (*(int *)file >= 0)
        close(*(int *)file);
}

/* Returns a descriptor that is closed with the pool, or -1. */
static int open_program(struct pool *pool, const char *path)
{
    int *file = POOL_NEW(pool, int);
    *file = -1;
    pool_defer(pool, close_file, file);
    return *file = open(path, O_RDONLY | O_CLOEXEC);
}

uint64_t program_hash(struct pool *pool, const char *path)
{
    struct pool *scratch = pool_child(pool);
    uint64_t hash = hash_file(scratch, open_program(scratch, path), 0);
    pool_free(scratch);
    return hash;
}

void programs_reload(struct pool *pool, const string_list *paths)
{
    struct pool *scratch = pool_child(pool);
    VEC(int) dropped = {0};
    VEC_EACH (path, *paths) {
        int file = open_program(scratch, *path);
        struct stat status;
        if (file < 0 || fstat(file, &status) || status.st_size > LARGEST_RELOADED)
            continue;
        /* The kernel drops only pages that are on disk, and a new build's may not be yet. */
        fdatasync(file);
        posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
        VEC_PUSH(scratch, dropped, file);
    }
    /* Hashing reads each to its end, so that no command waits for the disk while it is timed. */
    VEC_EACH (file, dropped)
        hash_file(scratch, *file, 0);
    pool_free(scratch);
}
