# The Unity plugin. It holds the whole library, so it is the only file that a project needs.

PLUGIN := $(BUILD)/libswell_unity.so
all: $(PLUGIN)

$(PLUGIN): src/unity/exports.map $(call objects,$(wildcard src/unity/*.c)) $(BUILD)/libswell.a
	$(call step,link) $(LINK_SHARED)
