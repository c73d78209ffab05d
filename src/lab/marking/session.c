#include "session.h"

#include <signal.h>

#include "common/text.h"
#include "execution_space.h"

Orders orders_for(const Job *job, const Source *source, Mode mode)
{
    Orders orders = {.mode = mode,
                     .subject = source->exercise->subject,
                     .route = source->exercise->route,
                     .on_gpu = job->workshop->on_gpu,
                     .confined = job->workshop->confinement != CONFINE_NOT,
                     .has_device_variables = has_device_variables(source)};
    g_strlcpy(orders.title, source->exercise->id, sizeof orders.title);
    return orders;
}

bool session_run(Session *session, const Job *job, const Orders *orders, double seconds,
                 GError **error)
{
    *session = (Session){.position = sizeof(Record)}; // after RECORD_READY
    Errand errand = {.words = WORDS("../tools/runner"),
                     .input = orders,
                     .input_size = sizeof *orders,
                     .is_runner = true,
                     .live = orders->mode != MODE_CHECK,
                     .seconds = seconds};
    if (!run_errand(job, &errand, &session->outcome, error))
        return false;
    if (session->outcome.result->len >= sizeof(Record))
        return true;

    char *reason = g_strchomp(session->outcome.printed->str);
    reason += g_str_has_prefix(reason, "swell: ") ? strlen("swell: ") : 0;
    if (errand.live) // it has told the user itself
        g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "");
    else if (*reason)
        g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, reason);
    else
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                    "OpenGL did not start (status %d); 'swell doctor' may say why",
                    session->outcome.status);
    return false;
}

void session_clear(Session *session)
{
    outcome_clear(&session->outcome);
}

GBytes *session_next(Session *session, RecordKind *kind)
{
    const GString *all = session->outcome.result;
    Record record;
    if (all->len - session->position < sizeof record)
        return NULL;
    memcpy(&record, all->str + session->position, sizeof record);
    size_t start = session->position + sizeof record;
    if (record.size > all->len - start)
        return NULL;
    session->position = start + record.size;
    *kind = record.kind;
    return g_bytes_new(all->str + start, record.size);
}

Finding read_fault(GBytes *record)
{
    const FaultRecord *fault = g_bytes_get_data(record, NULL);
    if (g_bytes_get_size(record) != sizeof *fault || fault->rule == RULE_NONE ||
        fault->rule >= RULE_COUNT)
        return make_finding(RULE_CRASH, "it garbled its own results");
    Finding finding = make_finding(fault->rule, "%.*s", (int)sizeof fault->detail, fault->detail);
    memcpy(finding.calls, fault->calls, sizeof finding.calls);
    return finding;
}

Finding session_ending(const Session *session)
{
    int status = session->outcome.status;
    if (session->outcome.timed_out || status == 128 + SIGXCPU)
        return make_finding(RULE_TIME_LIMIT, "it had not finished when its time ran out");
    if (status > 128 && status < 128 + NSIG)
        return make_finding(RULE_CRASH, "it was ended by a signal: %s", g_strsignal(status - 128));
    return make_finding(RULE_EXITED_EARLY, "it exited with status %d", status);
}
