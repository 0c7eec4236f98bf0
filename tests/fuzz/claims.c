/* Prints a line for each file, with the name of every reader that recognises it. */
#include "read/readers.h"

static void print_claims(struct pool *pool, void *path)
{
    struct span head = input_head(input_open(pool, path));
    for (size_t i = 0; readers[i]; i++)
        if (readers[i]->recognises(head))
            printf("%s ", readers[i]->name);
    printf("\n");
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        ovdiff_error error;
        struct pool *pool = pool_build(print_claims, arguments[i], &error);
        if (!pool) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        pool_free(pool);
    }
    return 0;
}
