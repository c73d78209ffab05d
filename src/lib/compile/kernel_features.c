#include "kernel_features.h"

#include <math.h>

#include "constant.h"
#include "lib/base/error.h"
#include "search.h"

// One argument or parameter, which may have commas of its own inside brackets.
#define ARGUMENT "(?:[^(),]++|(?&brackets))*+"
#define DEFINE_BRACKETS "(?(DEFINE)(?<brackets>\\((?:[^()]++|(?&brackets))*+\\)))"

// ---- Knobs ----

// Without its four arguments it still matches, so that the mistake can be reported.
#define KNOB                                                                                       \
    "\\bSWELL_KNOB\\s*\\((?:\\s*([A-Za-z_]\\w*)\\s*,(" ARGUMENT "),(" ARGUMENT "),(" ARGUMENT      \
    ")\\))?" DEFINE_BRACKETS

static float knob_number(const GMatchInfo *match, int group, const char *code)
{
    g_autofree char *expression = g_match_info_fetch(match, group);
    return (float)evaluate_constant(expression, code);
}

// Returns what is wrong with the knob, or NULL.
static const char *add_knob(KernelFeatures *features, const GMatchInfo *match, const char *code)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    if (!name || !*name)
        return "write a knob as SWELL_KNOB(name, default, least, most);";
    if (features->knob_count == SWELL_MAX_KNOBS)
        return "a file can have at most " G_STRINGIFY(SWELL_MAX_KNOBS) " knobs";
    if (g_str_equal(name, "freq") || g_str_equal(name, "amp"))
        return "freq and amp are knobs already: read them as p.freq and p.amp";
    for (int i = 0; i < features->knob_count; i++)
        if (g_str_equal(name, features->knobs[i].name))
            return "an earlier knob has the same name";

    float usual = knob_number(match, 2, code);
    SwellKnob knob = {
        "", usual, usual, knob_number(match, 3, code), knob_number(match, 4, code), .used = true};
    if (g_strlcpy(knob.name, name, sizeof knob.name) >= sizeof knob.name)
        return "the knob's name is too long";
    if (!isfinite(usual) || !isfinite(knob.least) || !isfinite(knob.most))
        return "a knob's default, least and most must be finite numbers. They may use + - * /, "
               "M_PI and this file's constants";
    if (knob.least >= knob.most || usual < knob.least || usual > knob.most)
        return "in SWELL_KNOB(name, default, least, most), least must be below most, and the "
               "default between them";
    features->knobs[features->knob_count++] = knob;
    return NULL;
}

static bool find_knobs(KernelFeatures *features, const char *file_name, const char *code,
                       SwellError *error)
{
    g_autoptr(GRegex) regex = g_regex_new(KNOB, SEARCH_FLAGS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(regex, code, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        const char *problem = add_knob(features, match, code);
        int offset = 0;
        g_match_info_fetch_pos(match, 0, &offset, NULL);
        if (problem)
            return FAIL(error, SWELL_ERROR_COMPILE, "%s:%d: error: %s", file_name,
                        line_at(code, offset), problem);
    }
    return true;
}

// ---- colour() ----

// It is meant for swell if it takes (x, y, Params, an element), and the file never calls it. A
// function that the file calls is the file's own helper.
static void find_colour(KernelFeatures *features, const char *code, const char *name)
{
    g_autofree char *declaration = g_strdup_printf(
        "\\b%s\\s*\\(" GRID_PARAMETERS "," PARAMETER_WITH("\\b(float4|Particle)\\b") "\\)", name);
    g_autofree char *with_four_arguments =
        g_strdup_printf("\\b%s\\s*\\((?:" ARGUMENT ",){3}" ARGUMENT "\\)" DEFINE_BRACKETS, name);
    // Its helpers may have its name and four parameters too, but they get no Params.
    g_autofree char *overload = g_strdup_printf(
        "\\bfloat[34]\\s+%s\\s*\\((?![^()]*\\bParams\\b)([^,()]*,){3}[^,()]*\\)", name);

    Matches declarations = search(code, declaration, NULL);
    int calls = search(code, with_four_arguments, NULL).count - declarations.count;
    if (declarations.count == 0 || (calls > 0 && search(code, overload, NULL).count == 0))
        return;
    features->colour_name = name;
    features->colour_line = line_at(code, declarations.last);
}

// ---- Inputs ----

// A header of the file's own may read anything. Its name is a string, so only spaces are left.
#define OWN_HEADER "#\\s*include *\n"

static bool uses(const char *code, const char *member)
{
    g_autofree char *pattern = g_strdup_printf("(\\.|->)\\s*(%s)\\b|" OWN_HEADER, member);
    return search(code, pattern, NULL).count > 0;
}

bool find_features(KernelFeatures *features, const char *file_name, const char *code,
                   SwellKind kind, SwellError *error)
{
    *features = (KernelFeatures){.uses_freq = uses(code, "freq"),
                                 .uses_amp = uses(code, "amp"),
                                 .uses_mouse = uses(code, "mouse"),
                                 .uses_zoom = uses(code, "zoom|centre"),
                                 .calls_picture = may_use_swells(code, "picture")};
    features->uses_picture = features->calls_picture || search(code, OWN_HEADER, NULL).count > 0;
    if (kind != SWELL_KIND_PIXELS) {
        find_colour(features, code, "color");
        find_colour(features, code, "colour");
    }
    return find_knobs(features, file_name, code, error);
}

const KernelFeatures *built_in_features(SwellScene scene)
{
    static KernelFeatures features[SWELL_SCENE_COUNT];
    static gsize found[SWELL_SCENE_COUNT];
    if ((unsigned)scene >= SWELL_SCENE_COUNT) // swell_create is what refuses it
        scene = SWELL_SCENE_GRID;
    if (g_once_init_enter(&found[scene])) {
        g_autofree char *code = code_only(swell_scene_source(scene));
        find_features(&features[scene], swell_scene_names[scene], code, swell_scene_kind(scene),
                      NULL);
        g_once_init_leave(&found[scene], true);
    }
    return &features[scene];
}
