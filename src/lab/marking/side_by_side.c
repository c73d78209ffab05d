#include "side_by_side.h"

#include <GL/glew.h>

#include "common/gl/headless.h"
#include "common/messages.h"
#include "common/pictures/png.h"
#include "lab/runner/preview.h"

enum { PANE = 600, GAP = 4 }; // pixels

static GLuint make_buffer(const void *bytes, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

// All of the objects go with the context.
static void draw_pane(LabScene scene, const Mark *mark, GBytes *frame, int left)
{
    Sketch sketch = sketch_of(scene);
    Step step = sketch.step = mark->step;
    const char *bytes = frame ? g_bytes_get_data(frame, NULL) : NULL;
    size_t first = output_bytes(scene, 0, step);
    if (bytes && scene == LAB_SCENE_PIXELS) {
        glGenTextures(1, sketch.outputs);
        glBindTexture(GL_TEXTURE_2D, sketch.outputs[0]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, step.width, step.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, bytes);
    } else if (bytes) {
        sketch.outputs[0] = make_buffer(bytes, first);
        sketch.outputs[1] = make_buffer(bytes + first, output_bytes(scene, 1, step));
        sketch.expected = make_buffer(g_bytes_get_data(mark->expected, NULL), first);
    }
    sketch_draw(&sketch, left, PANE, PANE);
}

// The first failed test that has something to show; else the first failed; else the last.
static int test_to_show(const Marking *marking)
{
    int best = marking->source->exercise->test_count - 1;
    for (int i = best; i >= 0; i--) {
        const Mark *mark = &marking->marks[i], *later = &marking->marks[best];
        if (mark->finding.rule && (mark->held || !later->finding.rule || !later->held))
            best = i;
    }
    return best;
}

bool save_side_by_side(const Marking *marking, const char *path)
{
    const Exercise *exercise = marking->source->exercise;
    int index = test_to_show(marking);
    const Mark *mark = &marking->marks[index];

    SwellError problem;
    Headless *context = headless_open(SWELL_PATH_CPU, &problem);
    if (!context || !headless_resize(context, 2 * PANE + GAP, PANE, &problem)) {
        headless_close(context);
        return complain("%s", problem.message);
    }
    glClearColor(0.3F, 0.32F, 0.38F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_pane(exercise->scene, mark, mark->held, 0);
    draw_pane(exercise->scene, mark, mark->expected, PANE + GAP);
    Pixels pixels = read_pixels(2 * PANE + GAP, PANE);
    headless_close(context);

    g_autoptr(GError) error = NULL;
    bool saved = save_png(path, pixels, &error);
    g_free(pixels.rgba);
    if (saved)
        say("%s shows the test \"%s\": yours on the left%s, and the right answer beside it", path,
            exercise->tests[index].name, mark->held ? "" : " (empty, as it did not get that far)");
    return saved || complain("%s", error->message);
}
