# libswell, with the kernels and shaders that it embeds.

LIBRARY_SOURCES := $(wildcard src/lib/*.c $(if $(HAVE_CUDA),src/lib/cuda/*.c))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) $(KERNEL_OBJECTS)
LIBRARY_LIBS := -lGLEW -lGL -lEGL $(CUDA_LIBS) -ldl -lpthread -lm

$(OBJ)/src/lib/scenes.o: $(wildcard kernels/*.cu) $(KERNEL_IMAGES)
$(OBJ)/src/lib/shaders.o: $(wildcard shaders/*) $(KERNEL_HEADERS)

# One object, in which all names but swell_* are local, so that none can clash with a host's.
$(OBJ)/libswell.o: $(LIBRARY_OBJECTS)
	$(call step,ld) $(LD) -r --force-group-allocation $^ -o $@ && objcopy -w -G 'swell_*' $@

$(BUILD)/libswell.a: $(OBJ)/libswell.o
	$(call step,ar) rm -f $@ && $(AR) rcs $@ $^
