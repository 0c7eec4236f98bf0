#include "base/limits.h"
#include "debuginfo/binary.h"

#include <unistd.h>

/* kallsyms gives no sizes, so all symbols get this size. The one that starts nearest wins. */
#define LARGEST_KERNEL_FUNCTION MEBIBYTE

void symbol_list_add(struct pool *pool, struct symbol_list *list, uint64_t start, uint64_t end,
                     const char *name)
{
    ranges_add(pool, &list->ranges, start, end, list->names.count);
    VEC_PUSH(pool, list->names, name);
}

struct code_symbol symbol_list_find(const struct symbol_list *list, uint64_t address)
{
    const struct range *range = ranges_find(&list->ranges, address);
    if (!range)
        return (struct code_symbol){0};
    return (struct code_symbol){list->names.at[range->value], range->start, range->end};
}

/* A file in /proc states no size, so this reads until the end. */
static char *read_whole(struct pool *pool, const char *path)
{
    struct pool *while_open = pool_child(pool);
    int *file = pool_descriptor(while_open);
    *file = open_regular_file(path);
    VEC(char) text = {0};
    for (ssize_t count = 1; count > 0 && text.count < LIMIT_INPUT_MEMORY_MIB * MEBIBYTE;) {
        VEC_RESERVE(pool, text, text.count + MEBIBYTE);
        count = read(*file, text.at + text.count, text.capacity - text.count - 1);
        text.count += count > 0 ? (size_t)count : 0;
    }
    text.at[text.count] = '\0';
    pool_free(while_open);
    return text.at;
}

/* Ends the next line in place and returns it, or returns NULL if no whole line is left. */
static char *take_line(char **rest)
{
    char *line = *rest, *end = strchr(line, '\n');
    if (!end)
        return NULL;
    *end = '\0';
    *rest = end + 1;
    return line;
}

/* Using strtoull adds 10 to 15% to the work of reading a short recording with kernel samples. */
static uint64_t take_hex(char **text)
{
    char *at = *text + (**text == ' ');
    if (at[0] == '0' && at[1] == 'x')
        at += 2;
    uint64_t value = 0;
    for (; is_hex(*at) || (*at >= 'A' && *at <= 'F'); at++)
        value = value << 4 | (uint64_t)((*at & 0xf) + (is_digit(*at) ? 0 : 9));
    *text = at;
    return value;
}

static bool is_code_type(char type)
{
    return type == 't' || type == 'T' || type == 'w' || type == 'W';
}

struct kernel_symbols *symbol_list_of_kernel(struct pool *pool, const char *kallsyms)
{
    struct kernel_symbols *kernel = POOL_NEW(pool, struct kernel_symbols);
    char *rest = read_whole(pool, kallsyms);
    for (char *line; (line = take_line(&rest));) {
        /* A line reads "ADDRESS TYPE NAME". */
        uint64_t start = take_hex(&line);
        if (!start || line[0] != ' ' || !is_code_type(line[1]) || line[2] != ' ')
            continue;
        const char *name = line + 3;
        if (!kernel->text && !strcmp(name, "_text"))
            kernel->text = start;
        if (!kernel->stext && !strcmp(name, "_stext"))
            kernel->stext = start;
        if (*name && *name != '$')
            symbol_list_add(pool, &kernel->list, start, start + LARGEST_KERNEL_FUNCTION, name);
    }
    ranges_sort(&kernel->list.ranges);
    return kernel;
}

struct symbol_list *symbol_list_of_jit(struct pool *pool, const char *path)
{
    struct symbol_list *list = POOL_NEW(pool, struct symbol_list);
    char *rest = read_whole(pool, path);
    for (char *line; (line = take_line(&rest));) {
        uint64_t start = take_hex(&line), size = take_hex(&line);
        if (line[0] == ' ' && line[1])
            symbol_list_add(pool, list, start, start + size, line + 1);
    }
    ranges_sort(&list->ranges);
    return list;
}
