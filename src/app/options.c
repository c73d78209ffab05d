#include "options.h"

#include <math.h>
#include <stdio.h>

#include "common/messages.h"

typedef enum ValueType { FLAG, CHOICE, GRIDS, SIZE, COUNT, NUMBER, CAMERA, FILE_NAME } ValueType;

typedef struct Option {
    const char *name;
    char letter;
    ValueType type;
    size_t field; // where in Options the value goes
    const char *placeholder, *help;
    const char *const *choices;
    double least, most;   // of a NUMBER
    const char *only_for; // the one command that takes it
} Option;

#define FIELD(name) offsetof(Options, name)

// Both the parser and --help read this table.
static const Option table[] = {
    {"grid", 0, GRIDS, FIELD(grids), "N|WxH",
     .help = "vertices a side, 256 by default; bench takes a list"},
    {"size", 0, SIZE, FIELD(size), "WxH", .help = "the window or picture, 1280x720 by default"},
    {"time", 0, NUMBER, FIELD(time), "T", "start time in seconds", .least = -1e12, .most = 1e12},
    {"frames", 0, COUNT, FIELD(frames), "N", .help = "make this many frames, then exit"},
    {"fps", 0, NUMBER, FIELD(fps), "F", "frames a second, 60 by default", .least = 1e-3,
     .most = 1e6},
    {"path", 0, CHOICE, FIELD(path), .choices = swell_path_names,
     .help = "where the kernel runs, and how OpenGL gets its output"},
    {"draw", 0, CHOICE, FIELD(draw), .choices = swell_draw_names,
     .help = "who rasterises: OpenGL, or a kernel"},
    {"style", 0, CHOICE, FIELD(style), .choices = swell_style_names,
     .help = "points for the grid and solid for the sphere by default"},
    {"colour", 0, CHOICE, FIELD(colouring), .choices = swell_colouring_names,
     .help = "show which thread block or warp computes each vertex"},
    {"color", 0, CHOICE, FIELD(colouring), .choices = swell_colouring_names}, // not in the help
    {"freq", 0, NUMBER, FIELD(freq), "F", "the wave's frequency", .least = -1e6, .most = 1e6},
    {"amp", 0, NUMBER, FIELD(amp), "A", "the wave's height", .least = -1e6, .most = 1e6},
    {"camera", 0, CAMERA, FIELD(camera), "YAW,PITCH,DISTANCE",
     .help = "in degrees; 0,0,3 looks at the origin from +z"},
    {"texture", 0, FILE_NAME, FIELD(texture), "FILE|pattern",
     .help = "the picture on the sphere, or on the solid grid"},
    {"route", 0, CHOICE, FIELD(route), .choices = swell_route_names,
     .help = "how CUDA's pixels reach an OpenGL texture"},
    {"kernel", 0, FILE_NAME, FIELD(kernel), "FILE",
     .help = "your own kernel; the window reloads it when saved"},
    {"overlay", 0, FLAG, FIELD(overlay), .help = "draw the window's overlay in a render too"},
    {"output", 'o', FILE_NAME, FIELD(output), "FILE", ".png, name%04d.png, .gif, .ply or .bin",
     .only_for = "render"},
    {"json", 0, FLAG, FIELD(json), .help = "print the result as one JSON object"},
    {"csv", 0, FLAG, FIELD(csv), .help = "print the table as CSV", .only_for = "bench"},
    {"plot", 0, FILE_NAME, FIELD(plot), "FILE.svg", "draw a chart", .only_for = "bench"},
    {"help", 'h', FLAG, FIELD(help), .help = "print this"},
    {"version", 0, FLAG, FIELD(version), .help = "print the version"},
};
enum { OPTION_COUNT = G_N_ELEMENTS(table) };

// From COMMAND_RENDER on: the window has no name.
static const char *const command_names[COMMAND_COUNT] = {"render", "check", "bench", "doctor",
                                                         "kernel"};

static Options options_none(void)
{
    return (Options){.scene = NOT_GIVEN,
                     .path = NOT_GIVEN,
                     .draw = NOT_GIVEN,
                     .style = NOT_GIVEN,
                     .route = NOT_GIVEN,
                     .colouring = NOT_GIVEN,
                     .freq = NAN,
                     .amp = NAN};
}

static char *join(const char *const *names, const char *separator, const char *last_separator)
{
    GString *text = g_string_new(*names);
    while (*++names)
        g_string_append_printf(text, "%s%s", names[1] ? separator : last_separator, *names);
    return g_string_free(text, FALSE);
}

static bool store(Options *options, const Option *option, const char *text)
{
    void *field = (char *)options + option->field;
    switch (option->type) {
    case FLAG: *(bool *)field = true; return true;
    case CHOICE: return parse_choice(text, option->choices, field);
    case GRIDS: return parse_sizes(text, MAX_GRIDS, field, &options->grid_count);
    case SIZE:
        return parse_size(text, field) &&
               MAX(options->size.width, options->size.height) <= MAX_PICTURE_SIDE;
    case COUNT: return parse_count(text, field);
    case NUMBER:
        options->has_time |= field == &options->time;
        return parse_number(text, option->least, option->most, field);
    case CAMERA: options->has_camera = true; return parse_camera(text, field);
    case FILE_NAME: *(const char **)field = g_intern_string(text); return *text != '\0';
    }
    return false;
}

static char *what_it_takes(const Option *option)
{
    switch (option->type) {
    case CHOICE: return join(option->choices, ", ", " or ");
    case GRIDS: return g_strdup("N or WxH in whole numbers from 1, such as 256 or 640x360");
    case SIZE:
        return g_strdup_printf("WxH in pixels, each from 1 to %d, such as 1280x720",
                               MAX_PICTURE_SIDE);
    case COUNT: return g_strdup_printf("a whole number from 1 to %d", INT_MAX);
    case NUMBER:
        return g_strdup_printf("a number from %g to %g, such as 2.5", option->least, option->most);
    case CAMERA:
        return g_strdup("YAW,PITCH,DISTANCE with a pitch from -90 to 90 and a distance above 0, "
                        "such as 30,20,3");
    default: return g_strdup("a file's name");
    }
}

static bool take_option(Options *options, const Option *option, const char *text)
{
    if (option->only_for &&
        (options->command == COMMAND_WINDOW ||
         !g_str_equal(option->only_for, command_names[options->command - COMMAND_RENDER])))
        return complain("--%s is for 'swell %s' alone", option->name, option->only_for);
    if (store(options, option, text))
        return true;
    g_autofree char *expected = what_it_takes(option);
    return complain("--%s takes %s, not '%s'", option->name, expected, text);
}

static bool looks_like_a_file(const char *word)
{
    return g_regex_match_simple("\\.[a-z]+$", word, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

// The words that are left once the options are out: [COMMAND] [SCENE].
static bool take_words(Options *options, char **words)
{
    if (*words && g_str_equal(*words, "--"))
        words++;
    for (char **word = words; *word; word++)
        if (looks_like_a_file(*word))
            return complain("'%s' needs an option before it, such as --kernel, --texture or -o",
                            *word);
    int named = 0;
    if (*words && parse_choice(*words, command_names, &named)) {
        options->command = COMMAND_RENDER + named;
        words++;
    }
    if (*words && options->command != COMMAND_DOCTOR) {
        g_autofree char *scenes = join(swell_scene_names, ", ", " or ");
        if (!parse_choice(*words, swell_scene_names, &options->scene))
            return complain("there is no scene%s called '%s': choose %s, or see 'swell --help'",
                            options->command == COMMAND_WINDOW ? " or command" : "", *words,
                            scenes);
        words++;
    }
    return !*words || complain("'%s' is one word too many; see 'swell --help'", *words);
}

static bool fit_together(const Options *options)
{
    if (options->grid_count > 1 && options->command != COMMAND_BENCH)
        return complain("--grid takes a list for 'swell bench' alone; for one size write WxH");
    if (options->json && options->command == COMMAND_WINDOW)
        return complain("--json is for render, check, bench, doctor and lab, not for the window");
    if (options->json && options->csv)
        return complain("--json and --csv both print to stdout: choose one");
    if (options->command == COMMAND_RENDER && !options->output)
        return complain("render needs a file to write, as in 'swell render -o wave.png'");
    if (options->command == COMMAND_KERNEL && options->scene == NOT_GIVEN)
        return complain("kernel needs a scene, as in 'swell kernel grid > my.cu'");
    return true;
}

bool options_parse(Options *options, char **arguments)
{
    // GOption only splits the line. It takes each value as a file's name, which is to say as bytes
    // that need not be text in the user's locale.
    struct {
        gboolean flag;
        char *text;
    } given[OPTION_COUNT] = {0};
    GOptionEntry entries[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++) {
        bool flag = table[i].type == FLAG;
        entries[i] = (GOptionEntry){.long_name = table[i].name,
                                    .short_name = table[i].letter,
                                    .arg = flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME,
                                    .arg_data = flag ? (void *)&given[i].flag : &given[i].text};
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);

    *options = options_none();
    g_auto(GStrv) words = g_strdupv(arguments);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error))
        return complain("%c%s; see 'swell --help'", g_ascii_tolower(*error->message),
                        error->message + 1);

    bool valid = take_words(options, words + 1);
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (valid && (given[i].flag || given[i].text))
            valid = take_option(options, &table[i], given[i].text);
        g_free(given[i].text);
    }
    return valid && (options->help || options->version || fit_together(options));
}

void options_print_help(void)
{
    g_autofree char *others = join(swell_scene_names + 1, ", ", " or ");
    printf("\nSCENE is %s (the default), %s.\n\nOptions:\n", *swell_scene_names, others);
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        if (!option->help)
            continue;
        g_autofree char *value =
            option->choices ? join(option->choices, "|", "|") : g_strdup(option->placeholder);
        g_autofree char *letter = option->letter ? g_strdup_printf("-%c, ", option->letter) : NULL;
        g_autofree char *usage =
            g_strconcat(letter ? letter : "", "--", option->name, " ", value, NULL);
        printf("  %-30s%s%s%s\n", usage, option->only_for ? option->only_for : "",
               option->only_for ? ": " : "", option->help);
    }
}

static int given_or(int given, int otherwise)
{
    return given == NOT_GIVEN ? otherwise : given;
}

double options_fps(const Options *options)
{
    return options->fps > 0 ? options->fps : DEFAULT_FPS;
}

SwellSettings options_settings(const Options *options, SwellScene scene)
{
    SwellSettings settings = swell_defaults(scene);
    if (options->grid_count > 0) {
        settings.width = options->grids[0].width;
        settings.height = options->grids[0].height;
    } else if (swell_scene_kind(scene) == SWELL_KIND_PIXELS) {
        SwellView view = options_view(options, scene);
        settings.width = view.width;
        settings.height = view.height;
    }
    if (!isnan(options->freq))
        settings.freq = (float)options->freq;
    if (!isnan(options->amp))
        settings.amp = (float)options->amp;
    settings.path = given_or(options->path, settings.path);
    settings.route = given_or(options->route, settings.route);
    return settings;
}

SwellView options_view(const Options *options, SwellScene scene)
{
    SwellView view = swell_default_view(scene);
    if (options->size.width > 0) {
        view.width = options->size.width;
        view.height = options->size.height;
    }
    if (options->has_camera)
        view.camera = options->camera;
    view.style = given_or(options->style, view.style);
    view.draw = given_or(options->draw, view.draw);
    view.colouring = given_or(options->colouring, view.colouring);
    return view;
}
