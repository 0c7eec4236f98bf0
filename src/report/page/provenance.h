/* What a report was made from: its inputs and its command. */
#pragma once

#include "report/tables/grid.h"

/* Each input, and the runs that it gave. */
struct grid inputs_grid(struct pool *pool, const comparison *c);

/* A command for a POSIX shell, in two parts. An option put between them overrides those before. */
struct command_text {
    const char *head; /* NULL if there are no arguments, as when a program calls the library */
    const char *tail;
};

struct command_text command_text(struct pool *pool, const string_list *arguments);

/* Quoted, if a shell would act on any of it. */
const char *shell_word(struct pool *pool, const char *word);
