# To add a test, append it to test_programs and give its _LDADD, or append it to test_scripts.
# Its source is NAME.c unless _SOURCES says otherwise. Each ends with "totals: N passed, M failed".
# Tests run in the build folder, with $srcdir set. `make check tests="..."` runs only those named.
test_programs =
test_scripts =
tests = $(test_programs) $(test_scripts)

check_PROGRAMS += $(test_programs)
EXTRA_DIST += $(test_scripts)

check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/main.c tests/support/suite.h tests/support/random.h \
	tests/support/device.c tests/support/device.h tests/support/comma.c tests/support/comma.h \
	tests/support/vendors.c tests/support/vendors.h
tests_libsupport_la_LIBADD = $(CHECK_LIBS) -lm

# A test links one of these: the shared library as users have it, or its hidden functions too.
public_test_libs = tests/libsupport.la libcldag.la
internal_test_libs = tests/libsupport.la libinternal.la

check-programs: $(check_LTLIBRARIES) $(check_PROGRAMS)

caches = $(abs_builddir)/tests
test_environment = srcdir='$(srcdir)' OCLGRIND_ICD='$(OCLGRIND_ICD)' CK_DEFAULT_TIMEOUT=300 \
	CC='$(CC) $(CFLAGS) $(LDFLAGS) $(OPENCL_CFLAGS)' OPENCL_LIBS='$(OPENCL_LIBS)' \
	CLDAG_CACHE='$(caches)/cldag-cache' CUDA_CACHE_PATH='$(caches)/cuda-cache' \
	POCL_CACHE_DIR='$(caches)/pocl-cache'
run_tests = $(test_environment) $(srcdir)/tools/run-tests $(tests)

check-local: check-programs
	@$(run_tests)

# Builds only the test programs that `tests` names.
check-some:
	@$(MAKE) $(AM_MAKEFLAGS) $(tests) >/dev/null
	@$(run_tests)

EXTRA_DIST += tests/support/leaks.supp

CLEANFILES += $(test_programs:=.log) $(test_scripts:=.log)
clean-local:
	rm -rf tests/cldag-cache tests/cuda-cache tests/pocl-cache fuzzing sanitized

## The programs that fix the API

check_PROGRAMS += tests/acceptance/group_ids tests/acceptance/laplace tests/acceptance/vector_sum
test_scripts += tests/acceptance/acceptance_test.sh

test_programs += tests/cxx/header_test
tests_cxx_header_test_SOURCES = tests/cxx/header_test.cpp
tests_cxx_header_test_LDADD = $(public_test_libs)

## The OpenCL layer. -rpath makes libtool build a shared library, though it is not installed.

check_LTLIBRARIES += tests/layer/libtestlayer.la
tests_layer_libtestlayer_la_SOURCES = tests/layer/layer.c tests/layer/layer.h \
	tests/layer/admit.c tests/layer/admit.h tests/layer/enqueue.c tests/layer/faults.c \
	tests/layer/gate.c tests/layer/internal.h tests/layer/memory.c tests/layer/memory.h \
	tests/layer/objects.c tests/layer/order.c tests/layer/order.h tests/layer/programs.c \
	tests/layer/query.c tests/layer/questions.c tests/layer/record.c tests/layer/touch.c \
	tests/layer/touch.h tests/layer/waits.c
tests_layer_libtestlayer_la_LDFLAGS = -avoid-version -rpath /nowhere

check_LTLIBRARIES += tests/layer/libplain.la
tests_layer_libplain_la_SOURCES = tests/layer/plain.c tests/layer/plain.h
layer_test_libs = tests/layer/libplain.la $(public_test_libs) tests/layer/libtestlayer.la \
	$(OPENCL_LIBS)

test_programs += tests/layer/layer_test
tests_layer_layer_test_LDADD = $(layer_test_libs)
test_programs += tests/layer/races_test
tests_layer_races_test_LDADD = $(layer_test_libs)

## Faults known from other multi-device software

check_LTLIBRARIES += tests/field/librig.la
tests_field_librig_la_SOURCES = tests/field/rig.c tests/field/rig.h \
	tests/field/redblack.c tests/field/redblack.h
field_test_libs = tests/field/librig.la tests/layer/libtestlayer.la $(public_test_libs)
EXTRA_DIST += tests/field/built_ins.cl tests/field/built_ins_header.cl

test_programs += tests/field/awkward_sizes_test
tests_field_awkward_sizes_test_LDADD = $(field_test_libs)
test_programs += tests/field/built_ins_test
tests_field_built_ins_test_LDADD = $(field_test_libs)
test_programs += tests/field/concurrency_test
tests_field_concurrency_test_LDADD = $(field_test_libs)
test_programs += tests/field/driver_limits_test
tests_field_driver_limits_test_LDADD = $(public_test_libs)
test_programs += tests/field/ordering_test
tests_field_ordering_test_LDADD = $(field_test_libs)
test_programs += tests/field/progress_test
tests_field_progress_test_LDADD = $(field_test_libs)
test_programs += tests/field/sweeps_test
tests_field_sweeps_test_LDADD = $(field_test_libs)
test_programs += tests/field/vendors_test
tests_field_vendors_test_LDADD = $(field_test_libs)
test_programs += tests/field/waiting_test
tests_field_waiting_test_LDADD = $(public_test_libs) $(OPENCL_LIBS)

## The cache of program binaries

check_LTLIBRARIES += tests/cache/libshared.la
tests_cache_libshared_la_SOURCES = tests/cache/fixture.c tests/cache/fixture.h
cache_test_libs = tests/cache/libshared.la tests/layer/libtestlayer.la $(internal_test_libs)

test_programs += tests/cache/drivers_test
tests_cache_drivers_test_LDADD = $(cache_test_libs)
test_programs += tests/cache/folder_test
tests_cache_folder_test_LDADD = $(cache_test_libs)
test_programs += tests/cache/keys_test
tests_cache_keys_test_LDADD = $(cache_test_libs)
test_programs += tests/cache/store_test
tests_cache_store_test_LDADD = $(internal_test_libs)
tests_cache_store_test_LDFLAGS = -Wl,--wrap=write

## Examples

test_scripts += tests/examples_test.sh tests/redblack_test.sh
EXTRA_DIST += tests/support/expect.sh tests/support/png.sh

include tests/docs/Makefile.inc
include tests/info/Makefile.inc

## What the libraries export

test_scripts += tests/symbols_test.sh

## Boxes, regions and footprints

noinst_HEADERS += tests/geometry/points.h tests/geometry/scope.h

test_programs += tests/geometry/box_test
tests_geometry_box_test_LDADD = $(internal_test_libs)
test_programs += tests/geometry/footprint_random_test
tests_geometry_footprint_random_test_LDADD = $(internal_test_libs)
test_programs += tests/geometry/footprint_test
tests_geometry_footprint_test_LDADD = $(internal_test_libs)
test_programs += tests/geometry/region_map_test
tests_geometry_region_map_test_LDADD = $(internal_test_libs)

## Kernel source

noinst_HEADERS += tests/source/scratch.h

test_programs += tests/source/files_test
tests_source_files_test_LDADD = $(internal_test_libs)
test_programs += tests/source/include_test
tests_source_include_test_LDADD = $(internal_test_libs)
test_programs += tests/source/spare_test
tests_source_spare_test_LDADD = $(internal_test_libs)
test_programs += tests/source/survey_test
tests_source_survey_test_LDADD = $(internal_test_libs)
test_programs += tests/source/text_test
tests_source_text_test_LDADD = $(internal_test_libs)
test_programs += tests/source/traits_test
tests_source_traits_test_LDADD = $(internal_test_libs)

## Fuzzing

include tests/fuzz/Makefile.inc

## Choosing devices

test_programs += tests/machine/select_test
tests_machine_select_test_LDADD = $(internal_test_libs)
test_programs += tests/machine/sets_test
tests_machine_sets_test_LDADD = $(internal_test_libs)

## The verifier

noinst_HEADERS += tests/plan/control_sample.h tests/plan/hand_built.h \
	tests/plan/lowered_sample.h tests/plan/verify_sample.h

test_programs += tests/plan/control_test
tests_plan_control_test_LDADD = $(internal_test_libs)
test_programs += tests/plan/lowered_test
tests_plan_lowered_test_LDADD = $(internal_test_libs)
test_programs += tests/plan/verify_test
tests_plan_verify_test_LDADD = $(internal_test_libs)

## Plans on imagined machines

check_LTLIBRARIES += tests/compile/libshared.la
tests_compile_libshared_la_SOURCES = tests/compile/imagined.c tests/compile/imagined.h
compile_test_libs = tests/compile/libshared.la $(internal_test_libs)

test_programs += tests/compile/application_test
tests_compile_application_test_LDADD = $(compile_test_libs)
test_programs += tests/compile/edges_test
tests_compile_edges_test_LDADD = $(compile_test_libs)
test_programs += tests/compile/halo_test
tests_compile_halo_test_LDADD = $(compile_test_libs)
test_programs += tests/compile/split_test
tests_compile_split_test_LDADD = $(compile_test_libs)
test_programs += tests/compile/growth_test
tests_compile_growth_test_LDADD = $(compile_test_libs)
tests_compile_growth_test_LDFLAGS = -Wl,--wrap=calloc

## The public functions

check_LTLIBRARIES += tests/api/libshared.la
tests_api_libshared_la_SOURCES = tests/api/fixture.c tests/api/fixture.h
api_test_libs = tests/api/libshared.la $(public_test_libs)

test_programs += tests/api/buffers_test
tests_api_buffers_test_LDADD = $(api_test_libs)
test_programs += tests/api/checks_test
tests_api_checks_test_LDADD = $(api_test_libs)
test_programs += tests/api/devices_test
tests_api_devices_test_LDADD = $(api_test_libs) $(OPENCL_LIBS)
test_programs += tests/api/errors_test
tests_api_errors_test_LDADD = $(api_test_libs)
test_programs += tests/api/kernels_test
tests_api_kernels_test_LDADD = $(api_test_libs)
test_programs += tests/api/large_test
tests_api_large_test_LDADD = $(api_test_libs)
test_programs += tests/api/limits_test
tests_api_limits_test_LDADD = $(api_test_libs)
test_programs += tests/api/macros_test
tests_api_macros_test_LDADD = $(api_test_libs)
test_programs += tests/api/nodes_test
tests_api_nodes_test_LDADD = $(api_test_libs)
test_programs += tests/api/sizes_test
tests_api_sizes_test_LDADD = $(api_test_libs)
test_programs += tests/api/threads_test
tests_api_threads_test_LDADD = $(api_test_libs)

## Whole applications

check_LTLIBRARIES += tests/apps/libshared.la
tests_apps_libshared_la_SOURCES = tests/apps/fixture.c tests/apps/fixture.h
apps_test_libs = tests/apps/libshared.la tests/api/libshared.la tests/layer/libtestlayer.la \
	$(internal_test_libs)

test_programs += tests/apps/arguments_test
tests_apps_arguments_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/boxes_test
tests_apps_boxes_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/cancel_test
tests_apps_cancel_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/conditions_test
tests_apps_conditions_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/host_test
tests_apps_host_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/native_test
tests_apps_native_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/queue_test
tests_apps_queue_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/reduce_test
tests_apps_reduce_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/values_test
tests_apps_values_test_LDADD = $(apps_test_libs)
test_programs += tests/apps/wrap_test
tests_apps_wrap_test_LDADD = $(apps_test_libs)

## Scheduling

check_LTLIBRARIES += tests/schedule/libimagined.la tests/schedule/liblimited.la
tests_schedule_libimagined_la_SOURCES = tests/schedule/scene.c tests/schedule/scene.h \
	tests/schedule/works.c tests/schedule/works.h
scene_test_libs = tests/schedule/libimagined.la $(compile_test_libs)
tests_schedule_liblimited_la_SOURCES = tests/schedule/limited.c tests/schedule/limited.h
limited_test_libs = tests/schedule/liblimited.la $(apps_test_libs) $(OPENCL_LIBS)

test_programs += tests/schedule/book_test
tests_schedule_book_test_LDADD = $(internal_test_libs)
test_programs += tests/schedule/forecast_test
tests_schedule_forecast_test_LDADD = $(limited_test_libs)
test_programs += tests/schedule/ledger_test
tests_schedule_ledger_test_LDADD = $(limited_test_libs)
test_programs += tests/schedule/limit_test
tests_schedule_limit_test_LDADD = $(limited_test_libs)
test_programs += tests/schedule/lowering_test
tests_schedule_lowering_test_LDADD = $(scene_test_libs)
test_programs += tests/schedule/parts_test
tests_schedule_parts_test_LDADD = $(internal_test_libs)
test_programs += tests/schedule/placement_test
tests_schedule_placement_test_LDADD = $(scene_test_libs)
test_programs += tests/schedule/scaling_test
tests_schedule_scaling_test_LDADD = $(scene_test_libs)
test_programs += tests/schedule/wide_test
tests_schedule_wide_test_LDADD = $(scene_test_libs)
test_programs += tests/schedule/streaming_test
tests_schedule_streaming_test_LDADD = $(limited_test_libs)
test_programs += tests/schedule/tuning_test
tests_schedule_tuning_test_LDADD = $(scene_test_libs)

include tests/report/Makefile.inc

## Merging launches

check_LTLIBRARIES += tests/merge/libshared.la
tests_merge_libshared_la_SOURCES = tests/merge/fixture.c tests/merge/fixture.h
merge_test_libs = tests/merge/libshared.la $(apps_test_libs)

test_programs += tests/merge/batch_test
tests_merge_batch_test_LDADD = $(merge_test_libs)
test_programs += tests/merge/fuse_test
tests_merge_fuse_test_LDADD = $(merge_test_libs)
test_programs += tests/merge/nodes_test
tests_merge_nodes_test_LDADD = $(merge_test_libs)
test_programs += tests/merge/privacy_test
tests_merge_privacy_test_LDADD = $(internal_test_libs)

include tests/check/Makefile.inc
include tests/mpi/Makefile.inc

## Random graphs

check_LTLIBRARIES += tests/random/libshared.la
tests_random_libshared_la_SOURCES = tests/random/case.h tests/random/declare.c \
	tests/random/declare.h tests/random/draw.h tests/random/generate.c tests/random/generate.h \
	tests/random/generate_launch.c tests/random/generate_node.c tests/random/generator.h \
	tests/random/guise.c tests/random/guise.h tests/random/match.c tests/random/match.h \
	tests/random/item.h tests/random/judge.c tests/random/judge.h \
	tests/random/model.c tests/random/model.h tests/random/model_reduce.c \
	tests/random/paths.c tests/random/paths.h tests/random/player.c tests/random/player.h \
	tests/random/player_function.c tests/random/player_node.c tests/random/seeds.c \
	tests/random/seeds.h tests/random/shrink.c tests/random/shrink.h \
	tests/random/writers.c tests/random/writers.h
random_test_libs = tests/random/libshared.la tests/layer/libtestlayer.la $(internal_test_libs) \
	$(OPENCL_LIBS)

test_programs += tests/random/coverage_test
tests_random_coverage_test_LDADD = tests/random/libshared.la $(internal_test_libs)
test_programs += tests/random/imagined_test
tests_random_imagined_test_LDADD = $(random_test_libs)
tests_random_imagined_test_LDFLAGS = -Wl,--wrap=compile
test_programs += tests/random/run_test
tests_random_run_test_LDADD = $(random_test_libs)
tests_random_run_test_LDFLAGS = -Wl,--wrap=compile
EXTRA_DIST += tests/random/kernels.cl tests/random/campaign.sh

include tests/faults/Makefile.inc
