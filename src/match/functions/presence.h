/* Which runs have which symbols and modules. Two things that one run has are not the same thing. */
#pragma once

#include "match/functions/modules.h"
#include "match/functions/run_set.h"

struct presence;

/* `modules` is beside the symbols' modules. */
struct presence *presence_new(struct pool *pool, const struct run_set *set,
                              const struct module *const *modules);
/* Whether some run has a symbol from each list. */
bool share_a_run(struct presence *presence, const id_list *first, const id_list *second);
bool modules_share_a_run(struct presence *presence, const struct module *first,
                         const struct module *second);
