#include "io/opened_files.h"

#include <sys/stat.h>

struct opened_files *opened_files_start(struct pool *pool)
{
    struct opened_files *files = POOL_NEW(pool, struct opened_files);
    files->pool = pool;
    *pool_attachment(pool) = files;
    return files;
}

struct opened_files *opened_files_of(struct pool *pool)
{
    return *pool_attachment(pool);
}

void opened_files_note(struct pool *pool, int descriptor)
{
    struct opened_files *files = opened_files_of(pool);
    struct stat status;
    /* A deleted file is left out: no path can name it, and another file may get its inode. */
    if (files && !fstat(descriptor, &status) && S_ISREG(status.st_mode) && status.st_nlink)
        VEC_PUSH(files->pool, files->ids, (struct file_id){status.st_dev, status.st_ino});
}
