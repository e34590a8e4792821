# libFuzzer's targets, which clang builds with the few parts of the library that they need.
# `make fuzz` runs each briefly from a fixed seed. See docs/sanitizers.md for `targets` and `seconds`.
EXTRA_DIST += tests/fuzz

fuzz:
	@targets='$(targets)' seconds='$(seconds)' libraries='$(XXHASH_LIBS) -lm' \
	$(srcdir)/tools/fuzz $(DEFS) $(AM_CPPFLAGS) $(CPPFLAGS) $(warnings)
