#include "match/functions/function.h"

#include "match/spelling/types.h"

const char *function_signature(struct pool *pool, const struct function *function)
{
    struct span parameters = {function->parameters, function->parameters_length};
    if (!parameters.length)
        return function->name;
    parameters = types_respell(pool, parameters);
    return pool_printf(pool, "%s%.*s", function->name, SPAN_ARGS(parameters));
}
