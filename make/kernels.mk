# The built-in kernels. Each is compiled twice: by nvcc into a fatbin that the library embeds, and
# by the C++ compiler into an object for the cpu path.

KERNEL_HEADERS := $(wildcard kernels/*.h kernels/*/*.h)
KERNEL_INCLUDES := -Ikernels -Ikernels/scenes -Ikernels/wrapper -Ikernels/dense
KERNELS := $(basename $(notdir $(wildcard kernels/scenes/*.cu kernels/dense/*.cu)))
KERNEL_OBJECTS := $(KERNELS:%=$(OBJ)/kernels/%.o)
KERNEL_IMAGES := $(if $(HAVE_CUDA),$(KERNELS:%=$(BUILD)/fatbin/%.fatbin))
vpath %.cu kernels/scenes kernels/dense

# The maths flags let loops vectorise and, unlike -ffast-math, keep NaN. -fno-tree-sink stops GCC
# from moving a sinf into a branch, where it could not be vectorised.
CPU_KERNEL_FLAGS := -std=c++14 -O3 -fPIC -fno-exceptions -fno-rtti -fno-math-errno \
                    -fno-trapping-math -fno-tree-sink --param=vect-epilogues-nomask=0

# A scene goes through the wrapper, as whichever kind of function it defines.
kind_of = $(shell sed -n 's/.* vertex.int.*/VERTICES/p; s/.* seed.int.*/PARTICLES/p; s/.* pixel.int.*/PIXELS/p' $(1))
kernel_input = $(if $(filter kernels/dense/%,$(1)),$(1),kernels/wrapper/module.cu \
                   -DSWELL_FILE='"$(notdir $(1))"' -DSWELL_$(call kind_of,$(1)))

$(OBJ)/kernels/%.o: %.cu $(KERNEL_HEADERS) make/kernels.mk
	$(call step,c++) $(CXX) $(CPU_KERNEL_FLAGS) $(WARNINGS) $(filter %=address,$(SANITIZERS)) -g1 \
	    -fvisibility=hidden $(KERNEL_INCLUDES) -DSWELL_BUILT_IN=cpu_$* -x c++ \
	    $(call kernel_input,$<) -c -o $@

$(BUILD)/fatbin/%.fatbin: %.cu $(KERNEL_HEADERS) $(BUILD)/toolkit
	$(call step,nvcc) $(NVCC) -fatbin -arch=$(CUDA_ARCH) -Wno-deprecated-gpu-targets \
	    $(if $(WERROR),-Werror all-warnings) $(KERNEL_INCLUDES) $(call kernel_input,$<) -o $@
