bin_PROGRAMS += info/cldag-info
info_cldag_info_SOURCES = info/devices.c info/label.c info/label.h info/link.c info/link.h \
	info/long_kernels.c info/main.c info/measure.c info/measure.h info/overlap.c info/reports.h \
	info/stencil.c info/trial.h info/verdict.c info/verdict.h
info_cldag_info_LDADD = examples/common/libbasics.la libcldag.la -lm

EXTRA_DIST += kernels/overlap.cl
