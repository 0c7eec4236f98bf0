/* The manglings of Fortran that cannot be anything else. families.c handles the doubtful ones. */
#include "match/spelling/layers.h"

static const struct form {
    const char *prefix, *joiner, *suffix;
    enum {
        MODULE_THEN_PROCEDURE,
        PROCEDURE_THEN_MODULE,
        PARENT_THEN_PROCEDURE
    } order;
} forms[] = {
    {"__", "_MOD_", "", MODULE_THEN_PROCEDURE}, /* GNU */
    {"", "$", "_", PROCEDURE_THEN_MODULE},      /* Cray */
    {"", "_IP_", "_", PARENT_THEN_PROCEDURE},   /* Intel */
};

static bool is_name_character(char c)
{
    return is_lower(c) || is_digit(c) || c == '_';
}

static bool is_name(struct span text)
{
    return is_lower(span_first(text)) && span_all(text, is_name_character);
}

static void set_procedure(struct pool *pool, struct spelling *spelling, struct span module,
                          struct span parent, struct span procedure)
{
    spelling->stem = procedure;
    if (parent.length) {
        spelling->tag = parent;
        spelling->tag_kind = TAG_PARENT;
    } else if (module.length) {
        spelling->stem =
            span_of(pool_printf(pool, "%.*s::%.*s", SPAN_ARGS(module), SPAN_ARGS(procedure)));
        spelling->is_module_procedure = true;
    }
}

static bool peel_form(struct pool *pool, struct spelling *spelling, const struct form *form)
{
    struct span text = spelling->stem;
    if (!span_strip_prefix(&text, form->prefix) || !span_strip_suffix(&text, form->suffix))
        return false;
    const char *joiner = span_find(text, form->joiner);
    if (!joiner)
        return false;
    struct span first = span_between(text.at, joiner);
    struct span second = span_between(joiner + strlen(form->joiner), span_end(text));
    if (form->order == PARENT_THEN_PROCEDURE)
        set_procedure(pool, spelling, NO_SPAN, first, second);
    else if (form->order == MODULE_THEN_PROCEDURE) /* A submodule follows its module after a dot. */
        set_procedure(pool, spelling, span_take(&first, '.'), NO_SPAN, second);
    else if (is_name(first) && is_name(second))
        set_procedure(pool, spelling, second, NO_SPAN, first);
    return true;
}

/* LLVM flang writes _Q, and then marks a module M, a submodule S, a parent F and a procedure P. */
static void peel_flang(struct pool *pool, struct spelling *spelling)
{
    struct span rest = span_from(spelling->stem, strlen("_Q")), module = NO_SPAN, parent = NO_SPAN;
    while (rest.length) {
        char kind = rest.at[0];
        rest = span_from(rest, 1);
        const char *start = rest.at;
        struct span name = {start, span_strip_leading(&rest, is_name_character)};
        if (kind == 'M')
            module = name;
        else if (kind == 'F')
            parent = name.length ? name : span_of("MAIN");
        else if (kind == 'P' && !rest.length)
            set_procedure(pool, spelling, module, parent, name);
        else if (kind != 'S')
            return;
    }
}

void peel_fortran(struct pool *pool, struct spelling *spelling)
{
    struct span name = spelling->stem;
    if (span_first(name) != '_' && span_first(name) != 'M' && span_last(name) != '_')
        return;
    if (span_in(name, "MAIN MAIN_ MAIN__ _QQmain"))
        spelling->stem = span_of("MAIN");
    else if (span_starts(name, "_Q"))
        peel_flang(pool, spelling);
    else
        for (size_t i = 0; i < COUNT_OF(forms) && !peel_form(pool, spelling, &forms[i]); i++)
            ;
}

struct span fortran_without_underscore(struct span name)
{
    if (!span_strip_suffix(&name, "_") || !is_name(name))
        return NO_SPAN;
    /* -fsecond-underscore adds a second underscore to a name that has one inside. */
    struct span shorter = name;
    return span_strip_suffix(&shorter, "_") && span_find_char(shorter, '_') ? shorter : name;
}
