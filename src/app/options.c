#include "options.h"

#include <math.h>

#define FIELD(name) offsetof(Options, name)

static bool store_grids(const char *text, void *values)
{
    Options *options = values;
    return parse_sizes(text, MAX_GRIDS, options->grids, &options->grid_count);
}

static bool store_camera(const char *text, void *values)
{
    Options *options = values;
    options->has_camera = true;
    return parse_camera(text, &options->camera);
}

const Option option_table[] = {
    {"grid", OPTION_CUSTOM, 0, "N|WxH",
     "elements a side, 256 or less by default; bench takes a list", .parse = store_grids,
     .takes = "N or WxH in whole numbers from 1, such as 256 or 640x360"},
    {"size", OPTION_SIZE, FIELD(size), "WxH", "the window or picture, 1280x720 by default",
     .least = 1, .most = MAX_PICTURE_SIDE},
    {"time", OPTION_NUMBER, FIELD(time), "T", "start time in seconds", .least = -1e12,
     .most = 1e12},
    {"frames", OPTION_WHOLE, FIELD(frames), "N", "make this many frames, then exit", .least = 1,
     .most = INT_MAX},
    {"fps", OPTION_NUMBER, FIELD(fps), "F", "frames a second, 60 by default", .least = 1e-3,
     .most = 1e6},
    {"path", OPTION_CHOICE, FIELD(path), .choices = swell_path_names,
     .help = "where the kernel runs, and how OpenGL gets its output"},
    {"draw", OPTION_CHOICE, FIELD(draw), .choices = swell_draw_names,
     .help = "what makes the pixels: OpenGL, or a kernel"},
    {"style", OPTION_CHOICE, FIELD(style), .choices = swell_style_names,
     .help = "points for the grid and solid for other meshes by default"},
    {"colour", OPTION_CHOICE, FIELD(colouring), .choices = swell_colouring_names,
     .help = "show which thread block or warp computes each vertex"},
    {"color", .type = OPTION_CHOICE},
    {"freq", OPTION_NUMBER, FIELD(freq), "F", "the wave's frequency", .least = -1e6, .most = 1e6},
    {"amp", OPTION_NUMBER, FIELD(amp), "A", "the wave's height", .least = -1e6, .most = 1e6},
    {"camera", OPTION_CUSTOM, 0, "YAW,PITCH,DISTANCE",
     "in degrees; 0,0,3 looks at the origin from +z", .parse = store_camera,
     .takes = "YAW,PITCH,DISTANCE with a pitch from -90 to 90 and a distance above 0, such as "
              "30,20,3"},
    {"texture", OPTION_FILE, FIELD(texture), "FILE|pattern",
     .help = "the picture on the sphere, the cloth or any solid mesh"},
    {"route", OPTION_CHOICE, FIELD(route), .choices = swell_route_names,
     .help = "how CUDA's pixels reach an OpenGL texture"},
    {"kernel", OPTION_FILE, FIELD(kernel), "FILE",
     .help = "your own kernel; the window reloads it when saved"},
    {"overlay", OPTION_FLAG, FIELD(overlay), .help = "draw the window's overlay in a render too"},
    {"output", OPTION_FILE, FIELD(output), "FILE",
     ".png, name%04d.png, .gif, .mp4, .webm, .ply or .bin", 'o', .only_for = "render"},
    {"json", OPTION_FLAG, FIELD(json), .help = "print the result as one JSON object"},
    {"csv", OPTION_FLAG, FIELD(csv), .help = "print the table as CSV", .only_for = "bench"},
    {"steps", OPTION_WHOLE, FIELD(steps), "N", "time this many steps from the seed", .least = 1,
     .most = INT_MAX, .only_for = "bench"},
    {"plot", OPTION_FILE, FIELD(plot), "FILE.svg", "draw a chart", .only_for = "bench"},
    {"help", OPTION_FLAG, FIELD(help), .help = "print this", .letter = 'h'},
    {"version", OPTION_FLAG, FIELD(version), .help = "print the version"},
    {0},
};

Options options_none(void)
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
