#include "labels.h"

#include <GL/glew.h>
#include <math.h>

#include "styled_text.h"

enum { MAX_LABELS = 64 };

// Returns how many there are to label. They come from the buffer itself, so that the labels
// follow whatever the kernel wrote.
static int read_positions(const Renderer *renderer, double time, float positions[MAX_LABELS][4])
{
    const SwellSettings *settings = &renderer->settings;
    SwellKind kind = swell_scene_kind(settings->scene);
    uint64_t count = swell_element_count(settings);
    bool solid =
        swell_scene_is_mesh(renderer->settings.scene) && renderer->view.style == SWELL_STYLE_SOLID;
    if (count > MAX_LABELS || kind == SWELL_KIND_PIXELS || solid ||
        !swell_fill(renderer->swell, time, NULL))
        return 0;
    glBindBuffer(GL_COPY_READ_BUFFER, swell_info(renderer->swell).buffer.name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)(count * sizeof *positions), positions);
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    return (int)count;
}

static bool overlaps_any(Rect a, const Rect *others, int count)
{
    for (const Rect *b = others; b < others + count; b++)
        if (a.x < b->x + b->width && b->x < a.x + a.width && a.y < b->y + b->height &&
            b->y < a.y + a.height)
            return true;
    return false;
}

// Above the point at x, y, or else on a side that earlier labels left free.
static Rect find_place(Rect label, int x, int y, int clearance, const Rect *taken, int count)
{
    static const int sides[][2] = {{0, -1}, {0, 1}, {1, 0}, {-1, 0}, {0, -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        label.x = x - label.width / 2 + sides[i][0] * (clearance + label.width / 2);
        label.y = y - label.height / 2 + sides[i][1] * (clearance + label.height / 2);
        if (!overlaps_any(label, taken, count))
            break;
    }
    return label;
}

void labels_draw(Canvas *canvas, Sizes sizes, const Renderer *renderer, double time)
{
    float positions[MAX_LABELS][4];
    int count = read_positions(renderer, time, positions);
    int point_diameter = swell_info(renderer->swell).point_diameter;
    Rect taken[MAX_LABELS] = {0};
    for (int i = 0; i < count; i++) {
        float pixel[2];
        if (!swell_project(&renderer->view, positions[i], pixel))
            continue;
        g_auto(Text) text = {0};
        text_add(&text, (Pen){count > 25 ? sizes.small : sizes.normal, COLOUR_BRIGHT}, "%d", i);
        text_fit(&text, canvas->atlas, G_MAXINT, G_MAXINT);
        taken[i] = find_place((Rect){0, 0, text.width + sizes.gap, text.height},
                              (int)lroundf(pixel[0]), canvas->height - (int)lroundf(pixel[1]),
                              (point_diameter + sizes.gap / 2) / 2, taken, i);
        canvas_box(canvas, taken[i], sizes.gap * 2 / 3, COLOUR_PANEL);
        text_draw(&text, canvas, taken[i].x + sizes.gap / 2, taken[i].y);
    }
}
