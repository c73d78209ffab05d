# The stand-in: CUDA on the CPU.

# Link this instead of cudart to run C code on the stand-in (see src/standin/standin.h).
STANDIN_SOURCES := $(wildcard $(addprefix src/standin/,*.c memory/*.c runtime/*.c interop/*.c))
$(BUILD)/standin.a: $(call objects,$(STANDIN_SOURCES))
	$(call step,ar) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/test_lab_standin: $(BUILD)/standin.a
