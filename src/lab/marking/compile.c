#include "compile.h"

#include <stdlib.h>

#include "common/text.h"
#include "compile_errors.h"
#include "execution_space.h"
#include "find_nvcc.h"
#include "standin/driver/launch_syntax.h"

enum { SECONDS_TO_COMPILE = 60, MAX_PREPROCESSED = 8 << 20 };

static bool run_tool(const WorkDir *dir, const char *const *words, const GString *input,
                     ChildResult *outcome, GError **error)
{
    child_result_clear(outcome);
    SandboxCommand command = {words, input ? input->str : "", input ? input->len : 0,
                              .seconds = SECONDS_TO_COMPILE};
    return sandbox_run(dir, &command, outcome, error);
}

static bool compile_for_gpu(const WorkDir *dir, ChildResult *outcome, GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (!add_nvcc(command, error))
        return false;
    g_strv_builder_add_many(command, "-arch=native", "-std=c++17", "-w", "-g", "-shared",
                            "-Xcompiler=-fPIC,-fvisibility=hidden", "-Xlinker=-Bsymbolic",
                            "-DGLEW_NO_GLU", "-I../tools/include", ANSWER, "-o", "0.so", NULL);
    g_auto(GStrv) words = g_strv_builder_end(command);
    return run_tool(dir, (const char *const *)words, NULL, outcome, error);
}

// Unoptimised, it compiles fastest, and every fault has its exact line.
static bool compile_for_standin(const WorkDir *dir, const LabFile *source, ChildResult *outcome,
                                GError **error)
{
    g_autofree char *compiler = g_find_program_in_path("c++");
    if (!compiler) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT,
                    "lab files need a C++ compiler, and there is no c++: install the package g++");
        return false;
    }
    g_autofree char *barrier = lab_file_uses(source, WORDS("__syncthreads"), &(int){0});
    if (!run_tool(dir,
                  WORDS("c++", "-std=gnu++17", "-w", "-E", "-DGLEW_NO_GLU",
                        barrier ? "-DSTANDIN_BARRIERS=true" : "-DSTANDIN_BARRIERS=false",
                        "-I../tools/include", "-I../tools/standin", "-include", "cuda_runtime.h",
                        "-x", "c++", ANSWER),
                  NULL, outcome, error))
        return false;
    if (outcome->result->len > MAX_PREPROCESSED) { // twice the whole standard library
        g_string_assign(outcome->printed, "its macros and headers expand to over 8 MiB");
        outcome->status = EXIT_FAILURE;
    }
    if (outcome->status != 0)
        return true;
    g_autoptr(GString) plain = rewrite_launches(outcome->result->str, outcome->result->len);
    return run_tool(dir,
                    WORDS("c++", "-std=gnu++17", "-w", "-Wno-narrowing", "-O0", "-gdwarf-4", "-g1",
                          "-pipe", "-fmax-errors=8", "-fPIC", "-fvisibility=hidden", "-shared",
                          "-Wl,-z,relro,-z,now", "-x", "c++-cpp-output", "-", "-o", "0.so"),
                    plain, outcome, error);
}

// Loading another file is the one sure way to start a test with fresh variables.
static bool copy_program(const WorkDir *dir, int copies, GError **error)
{
    g_autofree char *first = g_build_filename(dir->folder, "0.so", NULL);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    bool copied = g_file_get_contents(first, &bytes, &size, error);
    for (int i = 1; i < copies && copied; i++) {
        g_autofree char *name = g_strdup_printf("%d.so", i);
        copied = work_dir_write(dir, name, bytes, size, error);
    }
    return copied;
}

bool compile_source(const WorkDir *dir, const LabFile *source, int copies, Finding *mistake,
                    GError **error)
{
    const Exercise *exercise = source->exercise;
    g_autofree char *text = g_strdup_printf(
        "%s\n\n#define SWELL_RESIZES %d\n#define SWELL_SPHERE %d\n#define SWELL_PIXELS %d\n"
        "#include <calls_from_swell.h>\n",
        source->text, exercise->resizes, exercise->scene == LAB_SCENE_SPHERE,
        exercise->scene == LAB_SCENE_PIXELS);
    g_auto(ChildResult) outcome = {0};
    if (!work_dir_write(dir, ANSWER, text, strlen(text), error) ||
        !(dir->sandbox->on_gpu ? compile_for_gpu(dir, &outcome, error)
                               : compile_for_standin(dir, source, &outcome, error)))
        return false;
    *mistake = outcome.status         ? explain_errors(source, &outcome)
               : dir->sandbox->on_gpu ? (Finding){0}
                                      : check_spaces(source);
    return mistake->rule || copy_program(dir, copies, error);
}

// ---- Lines --------------------------------------------------------------------------------------

static void note_line(Finding *finding, const char *place)
{
    const char *name = strstr(place, "/" ANSWER ":");
    int line = name ? (int)strtol(strchr(name, ':') + 1, NULL, 10) : 0;
    if (line > 0 && !finding->line)
        finding->line = line;
    else if (line > 0 && line != finding->line)
        finding->caller_line = line;
}

void locate_findings(const WorkDir *dir, Finding *const *findings, int count)
{
    g_autoptr(GString) addresses = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        for (int call = 0; call < MAX_CALLS && findings[i]->calls[call]; call++)
            g_string_append_printf(addresses, "%x\n", findings[i]->calls[call]);
    }
    g_auto(ChildResult) outcome = {0};
    if (addresses->len == 0 ||
        !run_tool(dir, WORDS("addr2line", "-e", "0.so"), addresses, &outcome, NULL))
        return;

    g_auto(GStrv) places = g_strsplit(outcome.result->str, "\n", -1);
    char **place = places;
    for (int i = 0; i < count; i++) {
        for (int call = 0; call < MAX_CALLS && findings[i]->calls[call] && *place; call++)
            note_line(findings[i], *place++);
    }
}
