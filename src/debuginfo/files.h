/* Opens the files that a recording names, which may have become anything since. */
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

/* Returns -1 for anything else, since opening a device or a pipe can block or have effects. */
static inline int open_regular_file(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode)
               ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
               : -1;
}

/* Returns a Unix time. */
static inline double file_modified_at(const struct stat *status)
{
    return (double)status->st_mtim.tv_sec + (double)status->st_mtim.tv_nsec / 1e9;
}
