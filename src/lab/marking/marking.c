#include "marking.h"

#include "common/text.h"
#include "compare.h"
#include "compile.h"
#include "reference.h"
#include "runner_output.h"

// For all of a file's tests together. Processor time stops a loop, and a large exercise gets more
// of it. The other limit stops what sleeps. Neither counts a pause, or waiting for a busy machine.
enum { CPU_MS = 1500, ELEMENTS_PER_EXTRA_MS = 500, SECONDS_ASLEEP = 3, SECONDS_ON_GPU = 30 };
enum { MAX_PRINTED = 2000 };

static int pick_side(int least, int most, GRand *random)
{
    return least == most ? least : g_rand_int_range(random, least, most) | 1;
}

TestCase make_test_case(const Test *test, GRand *random)
{
    TestCase test_case = {0};
    double time = g_rand_double_range(random, 0.5, 12);
    for (const SizeRange *range = test->sizes; range < test->sizes + test->size_count; range++) {
        int width = pick_side(range->least_width, range->most_width, random);
        int height = pick_side(range->least_height, range->most_height, random);
        if (width == height && height + 2 <= range->most_height)
            height += 2;
        else if (width == height && height - 2 >= range->least_height)
            height -= 2;
        for (int frame = 0; frame < test->frames; frame++) {
            test_case.steps[test_case.step_count++] = (Step){width, height, (float)time};
            time += g_rand_double_range(random, 0.05, 0.15);
        }
    }
    return test_case;
}

// One test as its records arrive.
typedef struct Progress {
    const Test *test;
    const TestCase *test_case;
    GPtrArray *expected;
    Mark *mark;
    int frames;        // received
    Finding suspicion; // about the next frame
} Progress;

// Only the first counts: later ones mostly follow from it.
static void note(const Progress *progress, Finding finding)
{
    bool about_tidiness = finding.rule == RULE_LEAK ||
                          finding.rule == RULE_REGISTERED_EVERY_FRAME ||
                          progress->frames == progress->test_case->step_count;
    if (!progress->mark->finding.rule && (progress->test->tidy || !about_tidiness))
        progress->mark->finding = finding;
}

// Keeps the frame that a finding is about, or else the one that is awaited or was the last.
static void keep_frame(const Progress *progress, GBytes *held)
{
    Mark *mark = progress->mark;
    g_clear_pointer(&mark->held, g_bytes_unref);
    g_clear_pointer(&mark->expected, g_bytes_unref);
    mark->step = progress->test_case->steps[progress->frames];
    mark->expected = g_bytes_ref(progress->expected->pdata[progress->frames]);
    mark->held = held ? g_bytes_ref(held) : NULL;
}

static bool take_frame(Progress *progress, LabScene scene, GBytes *held)
{
    Mark *mark = progress->mark;
    if (progress->frames == progress->test_case->step_count ||
        g_bytes_get_size(held) != g_bytes_get_size(progress->expected->pdata[progress->frames]))
        return false;
    if (!mark->held)
        keep_frame(progress, held);
    if (!mark->finding.rule)
        note(progress, add_cause(compare_frame(scene, progress->test->aspect, mark->step,
                                               g_bytes_get_data(held, NULL),
                                               g_bytes_get_data(mark->expected, NULL)),
                                 &progress->suspicion));
    if (++progress->frames < progress->test_case->step_count && !mark->finding.rule)
        keep_frame(progress, NULL);
    return true;
}

// Reads one test's records. Returns what ended the runner, or RULE_NONE if it went on.
static Rule follow_case(RunnerOutput *output, Progress *progress, LabScene scene)
{
    keep_frame(progress, NULL);
    for (;;) {
        RecordKind kind = RECORD_READY;
        g_autoptr(GBytes) record = next_record(output, &kind);
        if (kind == RECORD_TEST_END && progress->frames == progress->test_case->step_count)
            return RULE_NONE;
        if (kind == RECORD_FRAME && take_frame(progress, scene, record))
            continue;
        if (kind == RECORD_SUSPICION) {
            progress->suspicion = read_fault(record);
            continue;
        }
        Finding finding = kind == RECORD_FAULT ? read_fault(record) : explain_ending(output);
        note(progress, finding);
        if (!rule_is_about_practice(finding.rule))
            return finding.rule;
    }
}

static void fail_from(Marking *marking, const RunnerConfig *config, int first, Finding finding)
{
    for (int i = first; i < config->case_count; i++) {
        Mark *mark = &marking->marks[i];
        g_autoptr(GPtrArray) expected = expected_frames(config->scene, &config->cases[i]);
        keep_frame(&(Progress){NULL, &config->cases[i], expected, .mark = mark}, NULL);
        mark->finding = finding;
    }
}

// A fault ends the runner, and the tests after it get another.
static bool run_cases(Marking *marking, const WorkDir *dir, RunnerConfig *config, GError **error)
{
    const Exercise *exercise = marking->source->exercise;
    double seconds = config->on_gpu ? SECONDS_ON_GPU : config->cpu_ms / 1000.0 + SECONDS_ASLEEP;
    g_autoptr(GString) printed = g_string_new(NULL);
    for (int next = 0; next < config->case_count;) {
        g_auto(RunnerOutput) output = {0};
        config->first_case = next;
        if (!run_runner(&output, dir, config, seconds, error))
            return false;
        seconds = MAX(seconds - output.outcome.seconds, 1);
        g_string_append_len(printed, output.outcome.printed->str,
                            (gssize)output.outcome.printed->len);

        Rule ending = RULE_NONE;
        for (; next < config->case_count && !ending; next++) {
            const TestCase *test_case = &config->cases[next];
            g_autoptr(GPtrArray) expected = expected_frames(config->scene, test_case);
            Progress progress = {&exercise->tests[next], test_case, expected,
                                 .mark = &marking->marks[next]};
            ending = follow_case(&output, &progress, config->scene);
        }
        if (ending == RULE_TIME_LIMIT) {
            fail_from(marking, config, next,
                      make_finding(ending, "no time was left after an earlier test"));
            break;
        }
    }
    marking->printed = g_strchomp(printable(printed->str, printed->len, MAX_PRINTED));
    return true;
}

static void add_up(Marking *marking)
{
    const Exercise *exercise = marking->source->exercise;
    for (int i = 0; i < exercise->test_count; i++) {
        Mark *mark = &marking->marks[i];
        if (!mark->finding.rule) {
            mark->status = TEST_PASSED;
            marking->score += exercise->tests[i].points;
        } else if (mark->finding.rule == RULE_NOT_IN_STANDIN) {
            mark->status = TEST_UNJUDGED;
            marking->unjudged += exercise->tests[i].points;
        }
    }
    if (marking->unjudged)
        g_ptr_array_add(marking->notes, g_strdup("The stand-in lacks a part of CUDA that this file "
                                                 "uses. Check it with --gpu."));
    g_autofree char *opener = NULL;
    int line = lab_file_find(marking->source, "^[^/\"\\n]*?\\b(fopen|[io]?fstream)\\b", &opener);
    if (line && !marking->on_gpu)
        g_ptr_array_add(marking->notes,
                        g_strdup_printf("Line %d uses %s, which always fails here: a check lets "
                                        "you open no file. Use printf instead.",
                                        line, opener));
}

static bool check_compiler(Sandbox *sandbox, GError **error)
{
    const Lab *first = all_labs()->pdata[0];
    g_autoptr(LabFile) starter = lab_file_of_starter(&first->exercises[0]);
    g_autoptr(WorkDir) dir = work_dir_open(sandbox, error);
    Finding mistake;
    if (!dir || !compile_source(dir, starter, 1, &mistake, error))
        return false;
    if (mistake.rule)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                    "the %s does not work here, not even on a starter: %s",
                    sandbox->on_gpu ? "CUDA Toolkit" : "compiler", mistake.detail);
    return !mistake.rule;
}

// A failed allocation can show as any of these.
static bool check_memory(const Marking *marking, GError **error)
{
    for (int i = 0; i < MAX_TESTS && sandbox_is_short_of_memory(); i++) {
        Rule rule = marking->marks[i].finding.rule;
        if (rule == RULE_CRASH || rule == RULE_NULL_POINTER || rule == RULE_EXITED_EARLY ||
            rule == RULE_GL_ERROR || rule == RULE_CUDA_ERROR) {
            g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOMEM,
                        "the program failed, but ulimit gave it less than its 2 GiB of memory");
            return false;
        }
    }
    return true;
}

Marking *mark_source(Sandbox *sandbox, const LabFile *source, guint32 seed, GError **error)
{
    const Exercise *exercise = source->exercise;
    g_autoptr(WorkDir) dir = work_dir_open(sandbox, error);
    Finding mistake;
    if (!dir || !compile_source(dir, source, exercise->test_count, &mistake, error))
        return NULL;
    // An error on one of the file's own lines is its fault, unless nvcc's headers caused it.
    if (mistake.rule && (!mistake.line || sandbox->on_gpu) && !check_compiler(sandbox, error))
        return NULL;

    Marking *marking = g_new(Marking, 1);
    *marking =
        (Marking){source, seed, sandbox->on_gpu, .notes = g_ptr_array_new_with_free_func(g_free)};
    RunnerConfig config = runner_config_for(dir, source, MODE_CHECK);
    config.cpu_ms = sandbox->on_gpu ? 0 : CPU_MS + (int)exercise->elements / ELEMENTS_PER_EXTRA_MS;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Finding *findings[MAX_TESTS];
    for (; config.case_count < exercise->test_count; config.case_count++) {
        config.cases[config.case_count] =
            make_test_case(&exercise->tests[config.case_count], random);
        findings[config.case_count] = &marking->marks[config.case_count].finding;
    }

    if (mistake.rule) {
        fail_from(marking, &config, 0, mistake);
    } else if (!run_cases(marking, dir, &config, error) || !check_memory(marking, error)) {
        marking_free(marking);
        return NULL;
    }
    locate_findings(dir, findings, exercise->test_count);
    add_up(marking);
    return marking;
}

void marking_free(Marking *marking)
{
    if (!marking)
        return;
    for (int i = 0; i < MAX_TESTS; i++) {
        g_clear_pointer(&marking->marks[i].held, g_bytes_unref);
        g_clear_pointer(&marking->marks[i].expected, g_bytes_unref);
    }
    g_ptr_array_unref(marking->notes);
    g_free(marking->printed);
    g_free(marking);
}
