# The built-in kernels. Each is compiled twice: by nvcc into a fatbin that the library embeds, and
# by the C++ compiler into an object for the cpu path.

KERNEL_HEADERS := $(wildcard kernels/*/*.h)
KERNEL_INCLUDES := -Ikernels/dialect -Ikernels/scenes -Ikernels/wrapper -Ikernels/dense \
                   -Ikernels/neighbours

# What each file in kernels/scenes computes. The other kernels need no wrapper.
KIND_grid := VERTICES
KIND_sphere := VERTICES
KIND_particles := PARTICLES
KIND_pattern := PIXELS
KIND_ripples := MESH_STATE
KIND_cloth := MESH_STATE
KIND_flock := MEETING
KIND_balls := MEETING
KIND_galaxy := MEETING
KIND_planet := PIXELS
COLOURED := ripples cloth flock balls galaxy # these have a colour()
KERNELS := grid sphere particles pattern ripples cloth flock balls galaxy planet \
           plot rasterise resolve sort

KERNEL_OBJECTS := $(KERNELS:%=$(OBJ)/kernels/%.o)
KERNEL_IMAGES := $(if $(HAVE_CUDA),$(KERNELS:%=$(BUILD)/fatbin/%.fatbin))
vpath %.cu kernels/scenes kernels/dense kernels/neighbours

# The maths flags let loops vectorise and, unlike -ffast-math, keep NaN. -fno-tree-sink stops GCC
# from moving a sinf into a branch, where it could not be vectorised.
CPU_KERNEL_FLAGS := -std=c++17 -O3 -fPIC -fno-exceptions -fno-rtti -fno-math-errno \
                    -fno-trapping-math -fno-tree-sink --param=vect-epilogues-nomask=0

# The compilers' input for the kernel $*, whose file is $(1).
kernel_input = $(if $(KIND_$*),kernels/wrapper/module.cu -DSWELL_FILE='"$*.cu"' -DSWELL_$(KIND_$*) \
                   $(if $(filter $*,$(COLOURED)),-DSWELL_COLOUR=colour),$(1))

$(OBJ)/kernels/%.o: %.cu $(KERNEL_HEADERS) make/kernels.mk
	$(call step,c++) $(CXX) $(CPU_KERNEL_FLAGS) $(WARNINGS) $(filter %=address,$(SANITIZERS)) -g1 \
	    -fvisibility=hidden $(KERNEL_INCLUDES) -DSWELL_BUILT_IN=cpu_$* -x c++ \
	    $(call kernel_input,$<) -c -o $@

$(BUILD)/fatbin/%.fatbin: %.cu $(KERNEL_HEADERS) $(BUILD)/toolkit
	$(call step,nvcc) $(NVCC) -fatbin -arch=$(CUDA_ARCH) -Wno-deprecated-gpu-targets \
	    $(if $(WERROR),-Werror all-warnings) $(KERNEL_INCLUDES) $(call kernel_input,$<) -o $@
