#include "encoder.h"

#define MAX_WAITING_BYTES ((size_t)1 << 30)

typedef struct EncoderTask {
    const Encoder *encoder;
    Pixels pixels;
    int frame;
    GThread *thread; // NULL if the system had none to spare
} EncoderTask;

struct Encoder {
    EncodeFrame *encode;
    void *format;
    size_t capacity;
    GQueue tasks; // oldest first
};

static gpointer run_task(gpointer pointer)
{
    EncoderTask *task = pointer;
    GBytes *bytes = task->encoder->encode(task->pixels, task->frame, task->encoder->format);
    g_free(task->pixels.rgba);
    return bytes;
}

Encoder *encoder_create(EncodeFrame *encode, void *format, size_t bytes_per_frame)
{
    size_t capacity =
        CLAMP(MAX_WAITING_BYTES / bytes_per_frame, 1, (size_t)2 * g_get_num_processors());
    Encoder *encoder = g_new(Encoder, 1);
    *encoder = (Encoder){encode, format, capacity, G_QUEUE_INIT};
    return encoder;
}

bool encoder_is_full(const Encoder *encoder)
{
    return encoder->tasks.length >= encoder->capacity;
}

void encoder_add(Encoder *encoder, Pixels pixels, int frame)
{
    EncoderTask *task = g_new(EncoderTask, 1);
    *task = (EncoderTask){encoder, pixels, frame, NULL};
    task->thread = g_thread_try_new("encoder", run_task, task, NULL);
    g_queue_push_tail(&encoder->tasks, task);
}

GBytes *encoder_take(Encoder *encoder)
{
    g_autofree EncoderTask *task = g_queue_pop_head(&encoder->tasks);
    return task->thread ? g_thread_join(task->thread) : run_task(task);
}

void encoder_destroy(Encoder *encoder)
{
    while (encoder->tasks.length > 0)
        g_bytes_unref(encoder_take(encoder));
    g_free(encoder);
}
