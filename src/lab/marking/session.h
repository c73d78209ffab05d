// Starts the runner on a compiled file, and reads what it says with due suspicion.
#pragma once

#include "finding.h"
#include "lab/catalogue/lab_file.h"
#include "lab/sandbox/child.h"

// All but the trials.
Orders orders_for(const Job *job, const Source *source, Mode mode);

typedef struct Session {
    Outcome outcome;
    size_t position; // of the next record
} Session;

// Runs it to its end. Fails if the runner never gets as far as the lab file.
bool session_run(Session *session, const Job *job, const Orders *orders, double seconds,
                 GError **error);
void session_clear(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

// The next record's contents, or NULL after the last.
GBytes *session_next(Session *session, RecordKind *kind);

// The finding in a RECORD_FAULT.
Finding read_fault(GBytes *record);

// Why the runner stopped, when it did not say.
Finding session_ending(const Session *session);
