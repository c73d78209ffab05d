# Finds the CUDA Toolkit. HAVE_CUDA is empty without one, and then only the cpu path is built.

# sudo drops PATH and CUDA_HOME, and `sudo make install` must not rebuild with another toolkit.
ifeq ($(MAKECMDGOALS),install)
$(eval $(file <$(BUILD)/toolkit.mk))
endif

# A CUDA_HOME that points somewhere special is a choice, and comes before PATH.
ifneq ($(CUDA),no)
NVCC ?= $(firstword $(wildcard $(addsuffix /bin/nvcc,$(filter-out /usr/local/cuda,$(CUDA_HOME)))) \
            $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
CUDA_RELEASE := $(if $(NVCC),$(shell $(NVCC) --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p'))
endif

# Kernels are loaded with cudaLibraryLoadData, which came with 12.8.
HAVE_CUDA := $(if $(CUDA_RELEASE),$(shell printf '12.8\n$(CUDA_RELEASE)\n' | sort -CV && echo 1))

ifdef HAVE_CUDA
# nvcc knows where its toolkit is, even when it is reached through a link or a wrapper script.
CUDA_TOP := $(realpath $(shell $(NVCC) --dryrun -x cu -c /dev/null 2>&1 | sed -n 's/^.. TOP=//p'))
CUDA_ROOTS := $(CUDA_TOP) $(CUDA_TOP)/targets/$(shell uname -m)-linux
cuda_folder_of = $(patsubst %/,%,$(dir $(firstword $(wildcard $(foreach root,$(CUDA_ROOTS),$(1:%=$(root)/%))))))
CUDA_INCLUDE := $(call cuda_folder_of,include/cuda_runtime_api.h)
CUDA_LIBDIR := $(call cuda_folder_of,lib64/libcudart_static.a lib/libcudart_static.a)
CUDA_OLDEST := $(shell $(NVCC) --list-gpu-code | sed 's/sm_//' | sort -n | head -n 1)
CUDA_CFLAGS := -DSWELL_HAVE_CUDA -DSWELL_OLDEST_CAPABILITY=$(CUDA_OLDEST) $(CUDA_INCLUDE:%=-isystem %)
CUDA_LIBS := $(CUDA_LIBDIR:%=-L%) -lcudart_static -lrt
# Machine code for each generation that the toolkit knows, and PTX for those to come.
CUDA_ARCH ?= all-major
TOOLKIT := CUDA $(CUDA_RELEASE) at $(NVCC): building the interop, copy and cpu paths ($(CUDA_ARCH)).
else
TOOLKIT := $(if $(CUDA_RELEASE),CUDA $(CUDA_RELEASE) is too old,No CUDA Toolkit): building the cpu \
    path alone. For the GPU paths get CUDA 12.8 or later from \
    https://developer.nvidia.com/cuda-downloads and put nvcc on PATH or set CUDA_HOME.
endif

# Everything depends on this file, which changes only when the toolkit does.
.PHONY: say-toolkit
say-toolkit: have-packages
	@echo '$(TOOLKIT)'
$(BUILD)/toolkit: say-toolkit
	@mkdir -p $(@D); echo '$(TOOLKIT)' | cmp -s - $@ || { echo '$(TOOLKIT)' >$@; \
	    printf 'NVCC = %s\nCUDA_ARCH = %s\n' '$(NVCC)' '$(CUDA_ARCH)' >$@.mk; }
