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

uint32_t charged_function(const struct functions *functions, uint32_t whole,
                          const struct inlined_call *calls, size_t count)
{
    while (count--) {
        uint32_t function = functions->of_symbol[calls[count].symbol];
        if (function != NO_INDEX && functions->list.at[function].is_sampled)
            return function;
    }
    return functions->of_symbol[whole];
}
