/* Applies --alias and --category. */
#include "match/functions/matcher.h"

static const struct rule *first_match(const rule_list *rules, const char *text,
                                      const char *other_text)
{
    VEC_EACH (rule, *rules)
        if (pattern_matches(rule->pattern, text) || pattern_matches(rule->pattern, other_text))
            return rule;
    return NULL;
}

/* A function that has an alias's name already is counted with it. */
static const char *alias_of(const rule_list *aliases, const struct function *function,
                            const char *raw_name)
{
    const struct rule *rule = first_match(aliases, function->name, raw_name);
    if (rule)
        return rule->name;
    VEC_EACH (alias, *aliases)
        if (!strcmp(alias->name, function->name))
            return alias->name;
    return NULL;
}

static void apply_aliases(struct matcher *matcher, const rule_list *aliases)
{
    struct functions *functions = matcher->functions;
    struct map by_name = {0}, heaviest = {0};
    VEC_EACH (whole, matcher->whole) {
        uint32_t symbol = *whole;
        struct function own = functions->list.at[functions->of_symbol[symbol]];
        const char *name = alias_of(aliases, &own, matcher->symbols[symbol].name);
        if (!name)
            continue;
        struct key key = key_string(name);
        uint32_t alias = *map_insert(matcher->scratch, &by_name, key, functions->list.count);
        uint32_t *best = map_insert(matcher->scratch, &heaviest, key, symbol);
        VEC_EXTEND(matcher->pool, functions->list, (size_t)alias + 1);
        if (*best == symbol || member_outweighs(matcher, symbol, *best)) {
            *best = symbol;
            functions->list.at[alias] =
                (struct function){.name = pool_printf(matcher->pool, "%s", name),
                                  .category = own.category,
                                  .is_alias = true,
                                  .module = own.module,
                                  .is_waiting = own.is_waiting,
                                  .is_unresolved = own.is_unresolved};
        }
        functions->of_symbol[symbol] = alias;
    }
}

static void apply_categories(struct matcher *matcher, const rule_list *categories)
{
    VEC_EACH (function, matcher->functions->list) {
        const struct rule *rule = first_match(categories, function->name, function->module->name);
        if (rule)
            function->category = pool_printf(matcher->pool, "%s", rule->name);
    }
}

void apply_user_rules(struct matcher *matcher, const ovdiff_options *options)
{
    if (options->aliases.count)
        apply_aliases(matcher, &options->aliases);
    if (options->categories.count)
        apply_categories(matcher, &options->categories);
}
