#include "report/sentences/story.h"

#include "report/paths/path_notes.h"
#include "report/sentences/phrases.h"

struct story story_from(struct pool *pool, const struct diff *d, const char *summary,
                        explanation_list changes)
{
    struct notes notes = {pool, word_findings(pool, d, &changes)};
    note_paths(&notes, d);
    string_list sentences = {0};
    VEC_EACH (explanation, changes) {
        VEC_PUSH(pool, sentences, explanation->sentence);
        VEC_EACH (reason, explanation->reasons)
            VEC_PUSH(pool, sentences, *reason);
    }
    return (struct story){text_printable(pool, summary), changes, sentences, notes.list};
}
