#include "model/finding.h"

#include "base/number.h"
#include "base/text.h"

struct finding_value number_value(const char *key, double number)
{
    return (struct finding_value){key, NULL, number};
}

struct finding_value text_value(const char *key, const char *text)
{
    return (struct finding_value){key, text, ABSENT};
}

void findings_add(struct pool *pool, finding_list *list, const finding *found)
{
    finding copy = {.kind = text_keep(pool, span_of(found->kind)), .run = found->run};
    struct finding_value *next = copy.values;
    FINDING_EACH_VALUE (value, found) {
        const char *text = text_keep(pool, span_of(value->text));
        if (text || is_known(value->number))
            *next++ =
                (struct finding_value){pool_printf(pool, "%s", value->key), text, value->number};
    }
    VEC_PUSH(pool, *list, copy);
}

void findings_drop(finding_list *list, const char *kinds)
{
    size_t kept = 0;
    VEC_EACH (found, *list)
        if (!finding_is(found, kinds))
            list->at[kept++] = *found;
    list->count = kept;
}

bool findings_have(const finding_list *list, const char *kinds, size_t run)
{
    VEC_EACH (found, *list)
        if ((run == NO_INDEX || found->run == run) && finding_is(found, kinds))
            return true;
    return false;
}

bool finding_is(const finding *found, const char *kinds)
{
    return span_in(span_of(found->kind), kinds);
}

static struct finding_value value_at(const finding *found, const char *key)
{
    FINDING_EACH_VALUE (value, found)
        if (!strcmp(value->key, key))
            return *value;
    return text_value(key, NULL);
}

double finding_number(const finding *found, const char *key)
{
    return value_at(found, key).number;
}

const char *finding_text(const finding *found, const char *key)
{
    return value_at(found, key).text;
}
