#include "report/sentences/story.h"

#include "report/sentences/phrases.h"

struct story story_from(struct pool *pool, const struct diff *d, const char *summary,
                        explanation_list changes)
{
    string_list notes = word_findings(pool, d, &changes);
    string_list sentences = {0};
    VEC_EACH (explanation, changes) {
        VEC_PUSH(pool, sentences, explanation->sentence);
        VEC_EACH (reason, explanation->reasons)
            VEC_PUSH(pool, sentences, *reason);
    }
    return (struct story){text_printable(pool, summary), changes, sentences, notes};
}
