#include "record/session.h"

#include "base/signals.h"
#include "record/shell.h"

/* Returns false if the caller wants to stop. */
static bool report(struct session *session, const char *message, bool is_error)
{
    ovdiff_record_status status = session->status;
    double now = seconds_now(), left = session->ends_at - now;
    status.seconds_spent = now - session->started_at;
    status.seconds_left = left < 0 ? 0 : left;
    status.message = message;
    status.message_is_error = is_error;
    session->is_stopped |=
        session->progress && !session->progress(&status, session->progress_context);
    return !session->is_stopped;
}

void session_tick(void *context)
{
    struct session *session = context;
    if (signals_arrived(session->held) || !report(session, NULL, false))
        pool_fail(session->pool, OVDIFF_ERROR_STOPPED, "the recording was stopped");
}

struct watcher session_watcher(struct session *session)
{
    return (struct watcher){session_tick, session};
}

void session_tell_error(struct session *session, const char *message)
{
    report(session, message, true);
}

void session_tell_difference(struct session *session, const char *message)
{
    report(session, message, false);
}

string_list session_shell_for(struct session *session, const char *command)
{
    if (!shell_scan(session->pool, command).has_pipeline)
        return (string_list){0};
    if (!session->pipefail_shell.count)
        session->pipefail_shell = shell_with_pipefail(session->pool, session_watcher(session));
    return session->pipefail_shell;
}

bool drop_pipefail(string_list *shell, const struct child *child)
{
    if (!shell->count || child->status != 128 + SIGPIPE)
        return false;
    shell->count = 0;
    return true;
}
