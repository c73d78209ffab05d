#include "encoder.h"

#define MAX_WAITING_BYTES ((size_t)1 << 30)

typedef struct Task {
    Pixels pixels;
    int frame;
    GBytes *result;
    bool done;
} Task;

struct Encoder {
    EncodeFrame *encode;
    void *format;
    GThreadPool *pool;
    GQueue tasks; // oldest first
    size_t capacity;
    GMutex lock;
    GCond finished;
};

static void work(gpointer task_pointer, gpointer encoder_pointer)
{
    Task *task = task_pointer;
    Encoder *encoder = encoder_pointer;
    task->result = encoder->encode(task->pixels, task->frame, encoder->format);
    g_free(task->pixels.rgba);

    g_mutex_lock(&encoder->lock);
    task->done = true;
    g_cond_signal(&encoder->finished);
    g_mutex_unlock(&encoder->lock);
}

Encoder *encoder_create(EncodeFrame *encode, void *format, size_t bytes_per_frame)
{
    size_t cores = g_get_num_processors();
    Encoder *encoder = g_new0(Encoder, 1);
    encoder->encode = encode;
    encoder->format = format;
    encoder->capacity = CLAMP(MAX_WAITING_BYTES / bytes_per_frame, 1, 2 * cores);
    encoder->pool = g_thread_pool_new(work, encoder, (int)cores, TRUE, NULL);
    g_mutex_init(&encoder->lock);
    g_cond_init(&encoder->finished);
    return encoder;
}

bool encoder_is_full(const Encoder *encoder)
{
    return encoder->tasks.length >= encoder->capacity;
}

void encoder_add(Encoder *encoder, Pixels pixels, int frame)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.pixels = pixels, .frame = frame};
    g_queue_push_tail(&encoder->tasks, task);
    if (g_thread_pool_get_num_threads(encoder->pool) > 0)
        g_thread_pool_push(encoder->pool, task, NULL);
    else
        work(task, encoder); // the system had no thread to spare
}

GBytes *encoder_take(Encoder *encoder)
{
    g_autofree Task *task = g_queue_pop_head(&encoder->tasks);
    g_mutex_lock(&encoder->lock);
    while (!task->done)
        g_cond_wait(&encoder->finished, &encoder->lock);
    g_mutex_unlock(&encoder->lock);
    return task->result;
}

void encoder_destroy(Encoder *encoder)
{
    while (encoder->tasks.length > 0)
        g_bytes_unref(encoder_take(encoder));
    g_thread_pool_free(encoder->pool, FALSE, TRUE);
    g_mutex_clear(&encoder->lock);
    g_cond_clear(&encoder->finished);
    g_free(encoder);
}
