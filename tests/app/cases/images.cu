// Shares each kind of OpenGL image with CUDA. Then an old geometry shader draws the green half.
#define GL_GLEXT_PROTOTYPES
#include <GL/freeglut.h>
#include <cuda_gl_interop.h>

#include "mistakes.h"

// Adds 1 to the texel at (1, 1) of the last slice.
__global__ void increase(cudaSurfaceObject_t surface, int slices)
{
    if (slices > 0)
        surf3Dwrite(surf3Dread<float>(surface, 4, 1, slices - 1) + 1, surface, 4, 1, slices - 1);
    else
        surf2Dwrite(surf2Dread<float>(surface, 4, 1) + 1, surface, 4, 1);
}

static void increase_in(GLuint name, GLenum target, int layer, int level)
{
    cudaGraphicsResource_t resource;
    cudaResourceDesc description = {};
    cudaSurfaceObject_t surface;
    cudaExtent extent;
    OK(cudaGraphicsGLRegisterImage(&resource, name, target, cudaGraphicsRegisterFlagsSurfaceLoadStore));
    OK(cudaGraphicsMapResources(1, &resource));
    if (target == GL_TEXTURE_2D) {
        cudaMipmappedArray_t mipmap;
        OK(cudaGraphicsResourceGetMappedMipmappedArray(&mipmap, resource));
        OK(cudaGetMipmappedArrayLevel(&description.res.array.array, mipmap, level));
    } else {
        OK(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource, layer, level));
    }
    OK(cudaArrayGetInfo(NULL, &extent, NULL, description.res.array.array));
    OK(cudaCreateSurfaceObject(&surface, &description));
    increase<<<1, 1>>>(surface, extent.depth);
    OK(cudaDestroySurfaceObject(surface));
    OK(cudaGraphicsUnmapResources(1, &resource));
    OK(cudaGraphicsUnregisterResource(resource));
}

// Level 1 has 2 x 2 texels in each slice, so texel (1, 1) of slice n is number 4 * n + 3.
static void share_texture(GLenum target, int layer, int slices)
{
    GLuint name;
    const float seven = 7;
    float texels[24];
    glCreateTextures(target, 1, &name);
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        glTextureStorage3D(name, 2, GL_R32F, 4, 4, target == GL_TEXTURE_3D ? 2 * slices : slices);
    else
        glTextureStorage2D(name, 2, GL_R32F, 4, 4);
    glClear(GL_COLOR_BUFFER_BIT);
    glClearTexImage(name, 1, GL_RED, GL_FLOAT, &seven);
    increase_in(name, target, layer, 1);
    glGetTextureImage(name, 1, GL_RED, GL_FLOAT, sizeof texels, texels);
    for (int i = 0; i < 4 * slices; i++)
        EXPECT(texels[i] == 7 + (i == 4 * (target == GL_TEXTURE_3D ? slices - 1 : layer) + 3));
    glDeleteTextures(1, &name);
}

static void share_renderbuffer()
{
    GLuint name, framebuffer;
    float texels[4] = {7};
    glCreateRenderbuffers(1, &name);
    glNamedRenderbufferStorage(name, GL_R32F, 2, 2);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, texels);
    increase_in(name, GL_RENDERBUFFER, 0, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadPixels(0, 0, 2, 2, GL_RED, GL_FLOAT, texels);
    EXPECT(texels[0] == 7 && texels[3] == 8);
}

static void add_shader(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void display()
{
    EXPECT(strstr((const char *)glGetString(GL_EXTENSIONS), "GL_EXT_geometry_shader4"));
    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER,
               "void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; }");
    add_shader(program, GL_GEOMETRY_SHADER, R"(#version 120
        #extension GL_EXT_geometry_shader4 : enable
        varying out vec4 tint;
        void main() {
            for (int i = 0; i < 4 * gl_VerticesIn; i++) {
                tint = gl_FrontColorIn[0];
                gl_Position = gl_PositionIn[0] + vec4(i / 2, 2 * (i % 2), 0, 0);
                EmitVertex();
            }
        })");
    add_shader(program, GL_FRAGMENT_SHADER, "varying vec4 tint; void main() { gl_FragColor = tint; }");
    glProgramParameteriEXT(program, GL_GEOMETRY_INPUT_TYPE_EXT, GL_POINTS);
    glProgramParameteriEXT(program, GL_GEOMETRY_VERTICES_OUT_EXT, 4);
    glLinkProgram(program);
    glUseProgram(program);
    glBegin(GL_POINTS);
    glColor3f(0, 1, 0);
    glVertex2f(0, -1);
    glEnd();
    glutSwapBuffers();
}

int main(int argc, char **argv)
{
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_DOUBLE);
    glutInitWindowSize(80, 60);
    glutCreateWindow("images");
    share_texture(GL_TEXTURE_2D, 0, 1);
    share_texture(GL_TEXTURE_3D, 0, 2);
    share_texture(GL_TEXTURE_2D_ARRAY, 1, 3);
    share_texture(GL_TEXTURE_CUBE_MAP, cudaGraphicsCubeFaceNegativeY, 6);
    share_renderbuffer();
    glutDisplayFunc(display);
    glutMainLoop();
}
