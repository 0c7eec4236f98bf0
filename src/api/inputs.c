/* ovdiff_read_inputs: files, bytes in memory and the caller's own profiles, side by side. */
#include "api/own_profile.h"
#include "assemble/read.h"
#include "base/text.h"

struct request {
    const ovdiff_input *inputs;
    size_t count;
    const ovdiff_options *options;
    ovdiff_profiles *profiles;
};

static struct argument argument_of(struct pool *pool, const ovdiff_input *input, size_t number)
{
    if (input->profile ? input->bytes != NULL : !input->bytes && !input->path)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "input %zu: expected a path, bytes or a profile",
                  number);
    const char *name = text_keep(pool, span_of(input->name));
    return (struct argument){.name = name,
                             .path = input->path ? input->path
                                     : name      ? name
                                                 : pool_printf(pool, "input %zu", number),
                             .bytes = {input->bytes, input->size},
                             .read = input->profile ? own_profile_read : NULL,
                             .context = input->profile};
}

static void read_all(struct pool *pool, void *context)
{
    struct request *request = context;
    struct argument *arguments = POOL_ARRAY(pool, struct argument, request->count);
    for (size_t i = 0; i < request->count; i++)
        arguments[i] = argument_of(pool, &request->inputs[i], i + 1);
    ovdiff_error error;
    request->profiles = read_arguments(arguments, request->count, request->options, &error);
    if (!request->profiles)
        pool_raise(pool, &error);
}

ovdiff_profiles *ovdiff_read_inputs(const ovdiff_input *inputs, size_t count,
                                    const ovdiff_options *options, ovdiff_error *error)
{
    struct request request = {inputs, count, options, NULL};
    pool_run(read_all, &request, error);
    return request.profiles;
}
