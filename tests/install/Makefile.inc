## `make installcheck`, which `make distcheck` includes, tries what `make install` installed.

EXTRA_DIST += tests/install/install_test.sh tests/install/program.c

installcheck-local:
	@CC='$(CC) $(CFLAGS) $(LDFLAGS)' CXX='$(CXX) $(CXXFLAGS) $(LDFLAGS)' \
	PKG_CONFIG='$(PKG_CONFIG)' bindir='$(bindir)' libdir='$(libdir)' docdir='$(docdir)' \
	pkgconfigdir='$(pkgconfigdir)' pkglibexecdir='$(pkglibexecdir)' \
	examples='$(pkglibexec_PROGRAMS)' shared='$(enable_shared)' static='$(enable_static)' \
	$(srcdir)/tests/install/install_test.sh
