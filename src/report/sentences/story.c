#include "report/sentences/story.h"

#include "report/paths/path_notes.h"
#include "report/sentences/phrases.h"

struct story story_from(struct pool *pool, const char *summary, explanation_list changes,
                        string_list notes)
{
    string_list sentences = {0};
    VEC_EACH (explanation, changes) {
        VEC_PUSH(pool, sentences, explanation->sentence);
        VEC_EACH (reason, explanation->reasons)
            VEC_PUSH(pool, sentences, *reason);
    }
    return (struct story){text_printable(pool, summary), changes, sentences, notes};
}

struct story story_tell(struct pool *pool, const struct diff *d)
{
    explanation_list changes = explain_changes(pool, d);
    struct notes notes = {pool, word_findings(pool, d, &changes)};

    note_paths(&notes, d);
    return story_from(pool, summarise(pool, d), changes, notes.list);
}
