if HAVE_MPI
AM_CPPFLAGS += $(MPI_CFLAGS)
include_HEADERS += include/cldag-mpi.h
pkgconfig_DATA += package/cldag-mpi.pc

lib_LTLIBRARIES += libcldag-mpi.la
libcldag_mpi_la_SOURCES = lib/mpi/context.c lib/mpi/link.c lib/mpi/link.h
libcldag_mpi_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libcldag_mpi_la_LIBADD = libcldag.la $(MPI_LIBS)
libcldag_mpi_la_LDFLAGS = $(libcldag_la_LDFLAGS)
endif
