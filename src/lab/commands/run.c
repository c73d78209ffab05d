// `swell lab run` and `swell lab time`: a file in a window, or against the clock.
#include <stdio.h>
#include <stdlib.h>

#include "app/options.h"
#include "common/messages.h"
#include "lab.h"
#include "lab/marking/compile.h"
#include "lab/marking/feedback.h"
#include "lab/marking/runner_output.h"

enum { TIMED_SIDE = 1024 };

static Finding follow(RunnerOutput *output, TimingRecord *timing)
{
    for (;;) {
        RecordKind kind = RECORD_READY;
        g_autoptr(GBytes) record = next_record(output, &kind);
        if (kind == RECORD_TIMING && g_bytes_get_size(record) == sizeof *timing)
            memcpy(timing, g_bytes_get_data(record, NULL), sizeof *timing);
        else if (kind == RECORD_TEST_END)
            return (Finding){0};
        else
            return kind == RECORD_FAULT ? read_fault(record) : explain_ending(output);
    }
}

static bool print_timing(const LabOptions *options, Step step, TimingRecord timing)
{
    if (options->json)
        return print_json(json_pack(
            "{ss si si so? so?}", "cuda", options->gpu ? "real" : "stand-in", "width", step.width,
            "height", step.height, "ms", options->gpu ? json_real(timing.ms) : NULL, "host_bytes",
            options->gpu ? NULL : json_integer((long)timing.host_bytes)));
    if (options->gpu)
        printf("At %dx%d a frame takes %.3f ms on real CUDA, until OpenGL has the result.\n",
               step.width, step.height, timing.ms);
    else
        printf("At %dx%d a frame copies %.0f bytes to or from the host.\n"
               "Times on the stand-in would mean nothing; --gpu measures real ones.\n",
               step.width, step.height, timing.host_bytes);
    return true;
}

static int perform(const LabOptions *options, Mode mode)
{
    g_autoptr(LabFile) source = open_lab_file(options->operands[0]);
    g_autoptr(Sandbox) sandbox = source ? sandbox_open(CONFINE_NOT, options->gpu) : NULL;
    if (!sandbox)
        return EXIT_FAILURE;
    g_autoptr(GError) error = NULL;
    g_autoptr(WorkDir) dir = work_dir_open(sandbox, &error);
    Finding finding;
    if (!dir || !compile_source(dir, source, 1, &finding, &error))
        return fail_for(error);

    RunnerConfig config = runner_config_for(dir, source, mode);
    config.frames = options->frames;
    Step step = options->grid.width ? (Step){options->grid.width, options->grid.height, 0}
                : mode == MODE_TIME ? (Step){TIMED_SIDE, TIMED_SIDE, 0}
                                    : source->exercise->shown;
    config.cases[0].steps[0] = step;
    g_auto(RunnerOutput) output = {0};
    TimingRecord timing = {0};
    if (!finding.rule && !run_runner(&output, dir, &config, 0, &error))
        return fail_for(error);
    if (!finding.rule)
        finding = follow(&output, &timing);
    if (!finding.rule)
        return mode == MODE_WINDOW || print_timing(options, step, timing) ? EXIT_SUCCESS
                                                                          : EXIT_FAILURE;
    locate_findings(dir, (Finding *[]){&finding}, 1);
    g_autoptr(GString) text = g_string_new(NULL);
    explain_finding(text, source, &finding, 2);
    say("%s stopped:\n%s", source->name, g_strchomp(text->str));
    return EXIT_FAILURE;
}

int lab_run(const LabOptions *options)
{
    if (options->json) {
        say("lab run opens a window, so --json has nothing to print");
        return EXIT_USAGE;
    }
    const char *display = getenv("DISPLAY");
    if (display && *display)
        return perform(options, MODE_WINDOW);
    say("there is no display for a window; 'swell lab check FILE --picture FILE.png' makes a "
        "picture without one");
    return EXIT_FAILURE;
}

int lab_time(const LabOptions *options)
{
    return perform(options, MODE_TIME);
}
