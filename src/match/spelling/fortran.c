/* Undoes the ways in which Fortran compilers mangle the names of procedures. */
#include "match/spelling/layers.h"

static bool is_fortran_character(char c)
{
    return is_word(c) && !is_upper(c);
}

static bool is_fortran_name(struct span text)
{
    return is_lower(span_first(text)) && span_all(text, is_fortran_character);
}

struct span fortran_without_underscore(struct span name)
{
    if (!span_strip_suffix(&name, "_") || !is_fortran_name(name))
        return NO_SPAN;
    /* -fsecond-underscore adds a second underscore to a name that has one inside. */
    struct span shorter = name;
    return span_strip_suffix(&shorter, "_") && span_find_char(shorter, '_') ? shorter : name;
}

/* A module procedure has a module. An internal procedure has a parent, which contains it. */
struct fortran_name {
    struct span module, parent, procedure;
};

/* LLVM flang writes _Q, and then marks a module M, a submodule S, a parent F and a procedure P. */
static struct fortran_name parse_flang(struct span rest)
{
    struct fortran_name name = {0};
    if (span_strip_prefix(&rest, "M"))
        name.module = span_take_while(&rest, is_fortran_character);
    while (span_strip_prefix(&rest, "S"))
        span_strip_leading(&rest, is_fortran_character);
    while (span_strip_prefix(&rest, "F")) {
        struct span parent = span_take_while(&rest, is_fortran_character);
        name.parent = parent.length ? parent : span_of("MAIN");
    }
    if (span_strip_prefix(&rest, "P") && span_all(rest, is_fortran_character))
        name.procedure = rest;
    return name;
}

/* Parses the manglings that only Fortran uses. "solve_" could be a C name, and is left alone. */
static struct fortran_name parse_fortran(struct span text)
{
    struct fortran_name name = {0};
    if (span_is(text, "MAIN_") || span_is(text, "MAIN__") || span_is(text, "_QQmain")) {
        name.procedure = span_of("MAIN");
    } else if (span_strip_prefix(&text, "_Q")) {
        name = parse_flang(text);
    } else if (span_strip_prefix(&text, "__")) { /* GNU writes __module.submodule_MOD_procedure. */
        struct span modules = span_take_until(&text, "_MOD_");
        name = (struct fortran_name){.module = span_take(&modules, '.'), .procedure = text};
    } else if (span_strip_suffix(&text, "_")) {
        struct span module = text, procedure = span_take(&module, '$');
        if (is_fortran_name(module) &&
            is_fortran_name(procedure)) /* Cray writes procedure$module_. */
            return (struct fortran_name){.module = module, .procedure = procedure};
        name.parent = span_take_until(&text, "_IP_"); /* Intel writes parent_IP_procedure_. */
        name.procedure = text;
    }
    return name;
}

void strip_fortran_mangling(struct pool *pool, struct spelling *spelling)
{
    struct fortran_name name = parse_fortran(spelling->stem);
    if (!name.procedure.length)
        return;
    spelling->stem = name.procedure;
    if (name.parent.length) {
        set_tag(spelling, TAG_PARENT, name.parent);
    } else if (name.module.length) {
        spelling->stem = span_of(
            pool_printf(pool, "%.*s::%.*s", SPAN_ARGS(name.module), SPAN_ARGS(name.procedure)));
        spelling->is_module_procedure = true;
    }
}
