#include "marking.h"

#include "caveats.h"
#include "common/text.h"
#include "compare.h"
#include "compile.h"
#include "reference.h"
#include "session.h"

// For all of a file's tests together. Processor time is what stops a loop, and is the same for
// everyone. The clock stops only what sleeps, and a class gets more of it, the machine being busy.
enum { CPU_MS = 1500, SECONDS_ALONE = 2, SECONDS_IN_CLASS = 6, SECONDS_ON_GPU = 30 };
enum { MAX_PRINTED = 2000 };

static int pick_side(int least, int most, GRand *random)
{
    return least == most ? least : g_rand_int_range(random, least, most) | 1;
}

Trial plan_trial(const Test *test, GRand *random)
{
    Trial trial = {0};
    double time = g_rand_double_range(random, 0.5, 12);
    for (const SizeRange *range = test->sizes; range < test->sizes + test->size_count; range++) {
        int width = pick_side(range->least_width, range->most_width, random);
        int height = pick_side(range->least_height, range->most_height, random);
        if (width == height && range->least_height < range->most_height)
            height += height + 2 <= range->most_height ? 2 : -2;
        for (int frame = 0; frame < test->frames; frame++) {
            trial.steps[trial.step_count++] = (Step){width, height, (float)time};
            time += g_rand_double_range(random, 0.05, 0.15);
        }
    }
    return trial;
}

// One test as its records arrive.
typedef struct Progress {
    const Test *test;
    const Trial *trial;
    GPtrArray *expected;
    Mark *mark;
    int frames; // received
} Progress;

// Only the first counts: later ones mostly follow from it.
static void note(const Progress *progress, Finding finding)
{
    bool about_tidiness = finding.rule == RULE_LEAK ||
                          finding.rule == RULE_REGISTERED_EVERY_FRAME ||
                          progress->frames == progress->trial->step_count;
    if (!progress->mark->finding.rule && (progress->test->tidy || !about_tidiness))
        progress->mark->finding = finding;
}

// Keeps the frame that a finding is about, or else the one that is awaited or was the last.
static void keep_frame(const Progress *progress, GBytes *held)
{
    Mark *mark = progress->mark;
    g_clear_pointer(&mark->held, g_bytes_unref);
    g_clear_pointer(&mark->expected, g_bytes_unref);
    mark->step = progress->trial->steps[progress->frames];
    mark->expected = g_bytes_ref(progress->expected->pdata[progress->frames]);
    mark->held = held ? g_bytes_ref(held) : NULL;
}

static bool take_frame(Progress *progress, Subject subject, GBytes *held)
{
    Mark *mark = progress->mark;
    if (progress->frames == progress->trial->step_count ||
        g_bytes_get_size(held) != g_bytes_get_size(progress->expected->pdata[progress->frames]))
        return false;
    if (!mark->held)
        keep_frame(progress, held);
    if (!mark->finding.rule)
        note(progress,
             compare_frame(subject, progress->test->aspect, mark->step,
                           g_bytes_get_data(held, NULL), g_bytes_get_data(mark->expected, NULL)));
    if (++progress->frames < progress->trial->step_count && !mark->finding.rule)
        keep_frame(progress, NULL);
    return true;
}

// Reads one trial's records. Returns what ended the runner, or RULE_NONE if it went on.
static Rule follow_trial(Session *session, Progress *progress, Subject subject)
{
    keep_frame(progress, NULL);
    for (;;) {
        RecordKind kind = RECORD_READY;
        g_autoptr(GBytes) record = session_next(session, &kind);
        if (kind == RECORD_TRIAL_END && progress->frames == progress->trial->step_count)
            return RULE_NONE;
        if (kind == RECORD_FRAME && take_frame(progress, subject, record))
            continue;
        Finding finding = kind == RECORD_FAULT ? read_fault(record) : session_ending(session);
        note(progress, finding);
        if (!rule_is_about_practice(finding.rule))
            return finding.rule;
    }
}

static void fail_from(Marking *marking, const Orders *orders, int first, Finding finding)
{
    for (int i = first; i < orders->trial_count; i++) {
        Mark *mark = &marking->marks[i];
        g_autoptr(GPtrArray) expected = expected_frames(orders->subject, &orders->trials[i]);
        keep_frame(&(Progress){NULL, &orders->trials[i], expected, mark, 0}, NULL);
        mark->finding = finding;
    }
}

// A fault ends the runner, and the tests after it get another.
static bool run_trials(Marking *marking, const Job *job, Orders *orders, GError **error)
{
    const Exercise *exercise = marking->source->exercise;
    double seconds = orders->on_gpu     ? SECONDS_ON_GPU
                     : orders->confined ? SECONDS_IN_CLASS
                                        : SECONDS_ALONE;
    g_autoptr(GString) printed = g_string_new(NULL);
    for (int next = 0; next < orders->trial_count;) {
        g_auto(Session) session = {0};
        orders->first_trial = next;
        if (!session_run(&session, job, orders, seconds, error))
            return false;
        seconds -= session.outcome.seconds;
        g_string_append_len(printed, session.outcome.printed->str,
                            (gssize)session.outcome.printed->len);

        Rule ending = RULE_NONE;
        for (; next < orders->trial_count && !ending; next++) {
            const Trial *trial = &orders->trials[next];
            g_autoptr(GPtrArray) expected = expected_frames(orders->subject, trial);
            Progress progress = {&exercise->tests[next], trial, expected, &marking->marks[next], 0};
            ending = follow_trial(&session, &progress, orders->subject);
        }
        if (ending == RULE_TIME_LIMIT) {
            fail_from(marking, orders, next,
                      make_finding(ending, "no time was left after an earlier test"));
            break;
        }
    }
    marking->printed = g_strchomp(printable(printed->str, printed->len, MAX_PRINTED));
    return true;
}

static void add_up(Marking *marking, const Finding *mistake)
{
    const Exercise *exercise = marking->source->exercise;
    bool doubtful = !marking->on_gpu && find_caveats(marking->source, mistake, marking->notes);
    for (int i = 0; i < exercise->test_count; i++) {
        Mark *mark = &marking->marks[i];
        if (!mark->finding.rule) {
            mark->verdict = VERDICT_PASSED;
            marking->score += exercise->tests[i].points;
        } else if (doubtful && may_be_caveat(mark->finding.rule)) {
            mark->verdict = VERDICT_UNJUDGED;
            marking->unjudged += exercise->tests[i].points;
        }
    }
}

Marking *mark_source(Workshop *workshop, const Source *source, guint32 seed, GError **error)
{
    const Exercise *exercise = source->exercise;
    g_autoptr(Job) job = job_open(workshop, error);
    Finding mistake;
    if (!job || !compile_source(job, source, exercise->test_count, &mistake, error))
        return NULL;

    Marking *marking = g_new(Marking, 1);
    *marking =
        (Marking){source, seed, workshop->on_gpu, .notes = g_ptr_array_new_with_free_func(g_free)};
    Orders orders = orders_for(job, source, MODE_CHECK);
    orders.cpu_ms = workshop->on_gpu ? 0 : CPU_MS;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Finding *findings[MAX_TRIALS];
    for (; orders.trial_count < exercise->test_count; orders.trial_count++) {
        orders.trials[orders.trial_count] =
            plan_trial(&exercise->tests[orders.trial_count], random);
        findings[orders.trial_count] = &marking->marks[orders.trial_count].finding;
    }

    if (mistake.rule) {
        fail_from(marking, &orders, 0, mistake);
    } else if (!run_trials(marking, job, &orders, error)) {
        marking_free(marking);
        return NULL;
    }
    locate_findings(job, findings, exercise->test_count);
    add_up(marking, &mistake);
    return marking;
}

void marking_free(Marking *marking)
{
    if (!marking)
        return;
    for (int i = 0; i < MAX_TRIALS; i++) {
        g_clear_pointer(&marking->marks[i].held, g_bytes_unref);
        g_clear_pointer(&marking->marks[i].expected, g_bytes_unref);
    }
    g_ptr_array_unref(marking->notes);
    g_free(marking->printed);
    g_free(marking);
}
