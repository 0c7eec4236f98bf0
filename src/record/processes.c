#include "record/processes.h"

#include "base/span.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdalign.h>
#include <sys/syscall.h>
#include <unistd.h>

bool processes_are_listed(void)
{
    return !access("/proc/thread-self/children", F_OK);
}

/* The path is spelt by hand, because snprintf is not safe after a fork. */
static int open_process(pid_t process)
{
    char digits[16] = "", *first = digits + sizeof digits - 1, path[32];
    do
        *--first = (char)('0' + process % 10);
    while (process /= 10);
    stpcpy(stpcpy(path, "/proc/"), first);
    return open(path, O_PATH | O_CLOEXEC);
}

/* Opens a file in a directory, and closes the directory. */
static int descend(int directory, const char *name)
{
    if (directory < 0)
        return -1;
    int file = openat(directory, name, O_RDONLY | O_CLOEXEC);
    close(directory);
    return file;
}

static void read_and_close(int file, char *text, size_t size)
{
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length < 0 ? 0 : length] = '\0';
    if (file >= 0)
        close(file);
}

void process_read(pid_t process, const char *name, char *text, size_t size)
{
    read_and_close(descend(open_process(process), name), text, size);
}

/* Opens the file `name` of each thread, and hands it to `take`, until that returns true. */
static bool any_thread(pid_t process, const char *name, bool (*take)(int file, void *context),
                       void *context)
{
    int threads = descend(open_process(process), "task");
    if (threads < 0)
        return false;
    alignas(struct dirent64) char entries[1024];
    bool found = false;
    for (long size;
         !found && (size = syscall(SYS_getdents64, threads, entries, sizeof entries)) > 0;) {
        for (long at = 0; !found && at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            at += entry->d_reclen;
            int file = is_digit(entry->d_name[0])
                           ? descend(openat(threads, entry->d_name, O_PATH | O_CLOEXEC), name)
                           : -1;
            found = file >= 0 && take(file, context);
        }
    }
    close(threads);
    return found;
}

struct walk {
    process_visitor *visit;
    void *context;
};

/* The file lists a thread's children, with a space after each. */
static bool visit_children(int file, void *context)
{
    const struct walk *walk = context;
    char text[256];
    pid_t child = 0;
    bool ended = false;
    for (ssize_t length; !ended && (length = read(file, text, sizeof text)) > 0;) {
        for (ssize_t i = 0; !ended && i < length; i++) {
            if (is_digit(text[i])) {
                child = 10 * child + (text[i] - '0');
            } else if (child) {
                ended = walk->visit(child, walk->context) ||
                        processes_below(child, walk->visit, walk->context);
                child = 0;
            }
        }
    }
    close(file);
    return ended;
}

bool processes_below(pid_t root, process_visitor *visit, void *context)
{
    return any_thread(root, "children", visit_children, &(struct walk){visit, context});
}

/* The state follows the thread's name, which is in parentheses and may hold some itself. */
static bool is_in_running_state(int file, void *context)
{
    (void)context;
    char text[64];
    read_and_close(file, text, sizeof text);
    return span_starts(span_of(strrchr(text, ')')), ") R");
}

bool process_is_running(pid_t process)
{
    return any_thread(process, "stat", is_in_running_state, NULL);
}
