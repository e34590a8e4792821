library_sources = \
	lib/api/buffer.c lib/api/built_in.c lib/api/built_in.h lib/api/call.c lib/api/context.c \
	lib/api/doubt.c lib/api/doubt.h lib/api/edit.c lib/api/edit.h lib/api/elements.c \
	lib/api/error.c lib/api/execute.c lib/api/graph.c lib/api/handles.c lib/api/handles.h \
	lib/api/launch.c lib/api/loads.c lib/api/loads.h lib/api/node.c lib/api/null.c \
	lib/api/null.h lib/api/pinned.c lib/api/plans.c lib/api/plans.h lib/api/program.c \
	lib/api/queue.c lib/api/queue.h lib/api/reduce.c lib/api/snapshot.c lib/api/snapshot.h \
	lib/api/transfer.c lib/api/values.c \
	lib/base/array.c lib/base/array.h lib/base/clock.h lib/base/error.c lib/base/error.h \
	lib/base/integer.h lib/base/numbering.c lib/base/numbering.h lib/base/object.h \
	lib/base/text.c lib/base/text.h lib/base/type.c lib/base/type.h \
	lib/cache/entry.c lib/cache/entry.h lib/cache/folder.c lib/cache/folder.h lib/cache/key.c \
	lib/cache/key.h lib/cache/store.c lib/cache/store.h \
	lib/compile/accumulate.c lib/compile/allocate.c lib/compile/compile.c \
	lib/compile/compile.h lib/compile/compiler.h lib/compile/cost.c lib/compile/cost.h \
	lib/compile/depend.c lib/compile/describe.c lib/compile/describe.h lib/compile/emit.c \
	lib/compile/emit.h lib/compile/flatten.c lib/compile/group.c lib/compile/group.h \
	lib/compile/helper.c lib/compile/helper.h lib/compile/history.c lib/compile/history.h \
	lib/compile/instruction.c lib/compile/instruction.h lib/compile/layout.c \
	lib/compile/layout.h lib/compile/loop.c lib/compile/move.c lib/compile/move.h \
	lib/compile/order.c lib/compile/place.c lib/compile/reduce.c lib/compile/route.c \
	lib/compile/route.h lib/compile/split.c lib/compile/split.h lib/compile/strips.c \
	lib/compile/strips.h lib/compile/upload.c \
	lib/geometry/band.c lib/geometry/band.h lib/geometry/bound.c lib/geometry/bound.h \
	lib/geometry/bound_parse.c lib/geometry/bound_parse.h lib/geometry/box.h \
	lib/geometry/footprint.h lib/geometry/footprint_evaluate.c lib/geometry/footprint_form.h \
	lib/geometry/footprint_gaps.c lib/geometry/footprint_parse.c lib/geometry/region_map.h \
	lib/geometry/region_map_query.c lib/geometry/region_map_set.c lib/geometry/stride.c \
	lib/geometry/stride.h \
	lib/graph/argument.c lib/graph/argument.h lib/graph/argument_buffer.c \
	lib/graph/argument_value.c lib/graph/buffer.c lib/graph/buffer.h lib/graph/graph.c \
	lib/graph/graph.h lib/graph/node.c lib/graph/reduction.h \
	lib/machine/machine.h lib/machine/select.c lib/machine/select.h \
	lib/opencl/binary.c lib/opencl/binary.h lib/opencl/build.c lib/opencl/build.h \
	lib/opencl/call.c lib/opencl/call.h lib/opencl/copy.c lib/opencl/discover.c \
	lib/opencl/discover.h lib/opencl/driver.c lib/opencl/driver.h lib/opencl/locality.c \
	lib/opencl/memory.c lib/opencl/memory.h lib/opencl/parameters.c lib/opencl/parameters.h \
	lib/opencl/program.c lib/opencl/program.h lib/opencl/queue.c lib/opencl/queue.h \
	lib/opencl/signature.c \
	lib/plan/access.c lib/plan/overlap.c lib/plan/plan.c lib/plan/plan.h lib/plan/task.h \
	lib/plan/verify.c lib/plan/verify.h lib/plan/verify_checks.h lib/plan/verify_executions.c \
	lib/plan/verify_form.c lib/plan/verify_order.c lib/plan/verify_sequence.c \
	lib/plan/verify_state.c lib/plan/verify_state.h \
	lib/plan/verify_steps.c lib/plan/verify_tables.c lib/plan/verify_versions.c \
	lib/plan/verify_waits.c \
	lib/run/bind.c lib/run/command.c lib/run/command.h lib/run/function.c lib/run/lane.c \
	lib/run/lane.h lib/run/progress.c lib/run/progress.h lib/run/replay.c lib/run/replayer.h \
	lib/run/runner.c lib/run/runner.h lib/run/submit.c lib/run/team.c lib/run/team.h \
	lib/run/walk.c \
	lib/source/builtins.c lib/source/builtins.h lib/source/declaration.c \
	lib/source/declaration.h lib/source/directive.c lib/source/directive.h \
	lib/source/expand.c lib/source/expand.h lib/source/file.c lib/source/file.h \
	lib/source/guards.c lib/source/guards.h lib/source/kernel.c lib/source/kernel.h \
	lib/source/lexer.c lib/source/lexer.h lib/source/load.c lib/source/load.h \
	lib/source/log.c lib/source/log.h lib/source/names.c lib/source/names.h \
	lib/source/options.c lib/source/options.h lib/source/outline.c lib/source/outline.h \
	lib/source/part.c lib/source/part.h lib/source/redirect.c lib/source/redirect.h \
	lib/source/refine.c lib/source/refine.h lib/source/source.c lib/source/source.h \
	lib/source/spare.c lib/source/spare.h lib/source/survey.c lib/source/survey.h \
	lib/source/traits.c lib/source/traits.h lib/source/usage.c lib/source/usage.h \
	lib/source/variables.c lib/source/variables.h lib/source/vocabulary.c \
	lib/source/vocabulary.h

library_kernels = kernels/copy_runs.cl kernels/elements.cl kernels/reduce.cl
BUILT_SOURCES += $(library_kernels:=.inc)
EXTRA_DIST += $(library_kernels)
