// What the Unity plugin exports. Swell.cs declares the same functions for C#.
//
// Unity runs scripts on one thread and OpenGL on another. So the setters only store their values,
// and may be called from any thread; all OpenGL and CUDA work is done by the render event.
#pragma once

#pragma GCC visibility push(default)

void SetTime(double seconds);

// `native_texture` is Texture.GetNativeTexturePtr(): under OpenGL, the name of a GL_RGBA8 texture.
// With NULL, the next render event frees everything.
void SetTexture(void *native_texture, int width, int height);

// The text of a kernel file that defines pixel(), or NULL for the pattern. If it does not compile,
// the kernel before it carries on. `name` is what compile errors call it.
void SetKernel(const char *name, const char *source);

void SetPath(int path); // a SwellPath; auto to begin with

// The callback for GL.IssuePluginEvent. It fills the texture, whatever the event's number.
typedef void RenderEvent(int event_id);
RenderEvent *Execute(void);

// The SwellPath that the last render event took, or 0 if it filled nothing.
int GetPath(void);

// Copies out the latest failure and returns its length, or 0 if there is nothing new. A failure
// that repeats in every frame is given once.
int TakeError(char *message, int capacity);

#pragma GCC visibility pop
