// Follows a GLFW program's frames. This file is linked only into programs that use GLFW.
#include "frames.h"
#include "standin/drawing/gl_calls.h"
#include "standin/drawing/gl_errors.h"
#include "wrapping.h"

// Declared here, so that building swell does not need GLFW.
typedef struct GLFWwindow GLFWwindow;
void glfwGetFramebufferSize(GLFWwindow *window, int *width, int *height);
void glfwPollEvents(void);

WRAPPED(void, glfwMakeContextCurrent, GLFWwindow *window)
{
    real_glfwMakeContextCurrent(window);
    if (window)
        standin_catch_gl_errors();
}

WRAPPED(GlFunction, glfwGetProcAddress, const char *name)
{
    GlFunction found = real_glfwGetProcAddress(name), watched = standin_watched_function(name);
    return found && watched ? watched : found;
}

WRAPPED(void, glfwSwapBuffers, GLFWwindow *window)
{
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    standin_show_frame(width, height);
    real_glfwSwapBuffers(window);
}

// A program that redraws only after a key or a click would never come to the end of --frames.
WRAPPED(void, glfwWaitEvents, void)
{
    if (standin_has_frame_limit())
        glfwPollEvents();
    else
        real_glfwWaitEvents();
}
