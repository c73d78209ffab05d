# libswell, with the kernels and shaders that it embeds.

LIBRARY_SOURCES := $(wildcard src/lib/*.c $(if $(HAVE_CUDA),src/lib/cuda/*.c))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES))
LIBRARY_LIBS := -lGLEW -lGL -lEGL $(CUDA_LIBS) -ldl -lpthread -lm

$(BUILD)/libswell.a: $(LIBRARY_OBJECTS)
	$(call step,ar) rm -f $@ && $(AR) rcs $@ $^
