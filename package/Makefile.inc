## What is installed beside the shared library and the programs, and what is released.

include_HEADERS = include/cldag.h include/cldag_macros.h include/cldag_opencl.h
pkgconfig_DATA = package/cldag.pc
nobase_dist_doc_DATA = CHANGELOG.md README.md
EXTRA_DIST += docs package/symbols.txt

## The static library. Internal names have no prefix and would clash with a program's own, so it is
## one object in which they are local. Libtool's archive is not wanted, nor a second set of objects.

AM_LIBTOOLFLAGS = --tag=disable-static
ARFLAGS = cr
noinst_LIBRARIES = libcldag.a
libcldag_a_SOURCES =
libcldag_a_LIBADD = package/cldag.$(OBJEXT)
CLEANFILES += package/cldag.$(OBJEXT)

package/cldag.$(OBJEXT): libinternal.la
	$(AM_V_GEN)$(CC) $(CFLAGS) $(SEAL_FLAGS) -o $@.tmp \
		-Wl,--whole-archive .libs/libinternal.a -Wl,--no-whole-archive && \
	$(OBJCOPY) --localize-hidden $@.tmp $@ && rm $@.tmp

## -lcldag finds the shared library first, so cldag-static.pc needs a second name for the archive.
## As a hook, this replaces the archive that libtool installs after --disable-shared.
if INSTALL_STATIC
pkgconfig_DATA += package/cldag-static.pc
install-exec-hook:
	$(INSTALL_DATA) libcldag.a "$(DESTDIR)$(libdir)"
	ln -sf libcldag.a "$(DESTDIR)$(libdir)/libcldag-static.a"
uninstall-hook:
	rm -f "$(DESTDIR)$(libdir)/libcldag.a" "$(DESTDIR)$(libdir)/libcldag-static.a"
endif

## Every page and picture, with no list to keep.
install-data-local:
	for file in $$(cd $(srcdir) && find docs -type f); do \
		$(MKDIR_P) "$(DESTDIR)$(docdir)/$${file%/*}" && \
		$(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(docdir)/$$file" || exit; \
	done
uninstall-local:
	for file in $$(cd $(srcdir) && find docs -type f); do rm -f "$(DESTDIR)$(docdir)/$$file"; done

# Brings the list of exported symbols up to date after a change to the API.
symbols: $(BUILT_SOURCES)
	@$(MAKE) $(AM_MAKEFLAGS) libcldag.la
	$(srcdir)/tools/list-symbols .libs/libcldag.so >$(srcdir)/package/symbols.txt

dist-hook:
	$(srcdir)/tools/check-dist "$(distdir)"

.PHONY: symbols
