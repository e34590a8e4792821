library_sources = \
	lib/api/buffer.c lib/api/built_in.c lib/api/built_in.h lib/api/call.c lib/api/context.c \
	lib/api/device.c lib/api/doubt.c lib/api/doubt.h lib/api/edit.c lib/api/edit.h \
	lib/api/elements.c lib/api/environment.c lib/api/environment.h lib/api/error.c \
	lib/api/execute.c lib/api/forecast.c lib/api/forecast.h lib/api/graph.c lib/api/handles.c \
	lib/api/handles.h lib/api/launch.c lib/api/ledger.c lib/api/ledger.h lib/api/loads.c \
	lib/api/loads.h lib/api/name.c lib/api/node.c lib/api/null.c lib/api/null.h \
	lib/api/pinned.c lib/api/plans.c lib/api/plans.h lib/api/program.c lib/api/queue.c \
	lib/api/queue.h lib/api/reduce.c lib/api/report_file.c lib/api/report_file.h \
	lib/api/reports.c lib/api/reports.h lib/api/snapshot.c lib/api/snapshot.h \
	lib/api/transfer.c lib/api/tuning.c lib/api/tuning.h lib/api/values.c lib/api/version.c \
	lib/api/ranks/agree.c lib/api/ranks/join.c lib/api/ranks/ranks.h \
	lib/base/arena.c lib/base/arena.h lib/base/array.c lib/base/array.h lib/base/clock.h \
	lib/base/error.c lib/base/error.h lib/base/hash.h lib/base/integer.h lib/base/numbering.c \
	lib/base/numbering.h lib/base/object.h lib/base/plain.c lib/base/plain.h lib/base/text.c \
	lib/base/text.h lib/base/transport.h lib/base/type.c lib/base/type.h \
	lib/cache/entry.c lib/cache/entry.h lib/cache/folder.c lib/cache/folder.h lib/cache/key.c \
	lib/cache/key.h lib/cache/store.c lib/cache/store.h \
	lib/compile/compile.c lib/compile/compile.h lib/compile/compiler.h lib/compile/conflict.c \
	lib/compile/conflict.h lib/compile/cut.c lib/compile/cut.h lib/compile/group.c \
	lib/compile/group.h lib/compile/instruction.c lib/compile/instruction.h \
	lib/compile/layout.c lib/compile/layout.h lib/compile/rows.c lib/compile/rows.h \
	lib/compile/emit/accumulate.c lib/compile/emit/allocate.c lib/compile/emit/emit.c \
	lib/compile/emit/emit.h lib/compile/emit/helper.c lib/compile/emit/helper.h \
	lib/compile/emit/loop.c lib/compile/emit/move.c lib/compile/emit/move.h \
	lib/compile/emit/reduce.c lib/compile/emit/route.c lib/compile/emit/route.h \
	lib/compile/emit/strips.c lib/compile/emit/strips.h \
	lib/compile/list/classify.c lib/compile/list/describe.c lib/compile/list/describe.h \
	lib/compile/list/flatten.c \
	lib/compile/lower/need.c lib/compile/lower/need.h lib/compile/lower/page.c \
	lib/compile/lower/piece.c lib/compile/lower/piece.h lib/compile/lower/pipeline.c \
	lib/compile/lower/residency.c lib/compile/lower/residency.h lib/compile/lower/shelf.c \
	lib/compile/lower/shelf.h lib/compile/lower/stage.c lib/compile/lower/stretch.c \
	lib/compile/lower/stretch.h lib/compile/lower/window.c lib/compile/lower/window.h \
	lib/compile/merge/batch.c lib/compile/merge/fuse.c lib/compile/merge/merge.c \
	lib/compile/merge/merger.h \
	lib/compile/place/agenda.c lib/compile/place/agenda.h lib/compile/place/attempt.c \
	lib/compile/place/choose.c lib/compile/place/estimate.c lib/compile/place/order.c \
	lib/compile/place/place.c lib/compile/place/placer.h lib/compile/place/precedence.c \
	lib/compile/place/precedence.h lib/compile/place/rank.c lib/compile/place/split.c \
	lib/compile/place/split.h lib/compile/place/unlike.c lib/compile/place/upload.c \
	lib/compile/ranks/identify.c lib/compile/ranks/localize.c \
	lib/compile/wait/clocks.c lib/compile/wait/clocks.h lib/compile/wait/depend.c \
	lib/compile/wait/history.c lib/compile/wait/history.h lib/compile/wait/mark.c \
	lib/geometry/band.c lib/geometry/band.h lib/geometry/blocks.h lib/geometry/bound.c \
	lib/geometry/bound.h lib/geometry/bound_parse.c lib/geometry/bound_parse.h \
	lib/geometry/box.h lib/geometry/footprint.h lib/geometry/footprint_evaluate.c \
	lib/geometry/footprint_form.h lib/geometry/footprint_gaps.c \
	lib/geometry/footprint_parse.c lib/geometry/footprint_privacy.c lib/geometry/region_map.h \
	lib/geometry/region_map_query.c lib/geometry/region_map_set.c lib/geometry/stride.c \
	lib/geometry/stride.h \
	lib/graph/argument.c lib/graph/argument.h lib/graph/argument_buffer.c \
	lib/graph/argument_value.c lib/graph/buffer.c lib/graph/buffer.h lib/graph/graph.c \
	lib/graph/graph.h lib/graph/name.c lib/graph/name.h lib/graph/node.c lib/graph/pool.c \
	lib/graph/pool.h lib/graph/reduction.h \
	lib/machine/book.c lib/machine/book.h lib/machine/device_set.h lib/machine/machine.c \
	lib/machine/machine.h lib/machine/packed_set.c lib/machine/packed_set.h \
	lib/machine/select.c lib/machine/select.h \
	lib/opencl/binary.c lib/opencl/binary.h lib/opencl/build.c lib/opencl/build.h \
	lib/opencl/call.c lib/opencl/call.h lib/opencl/copy.c lib/opencl/discover.c \
	lib/opencl/discover.h lib/opencl/driver.c lib/opencl/driver.h lib/opencl/inspect.c \
	lib/opencl/inspect.h lib/opencl/locality.c lib/opencl/memory.c lib/opencl/memory.h \
	lib/opencl/parameters.c lib/opencl/parameters.h lib/opencl/partition.c \
	lib/opencl/partition.h lib/opencl/program.c lib/opencl/program.h \
	lib/opencl/queue.c lib/opencl/queue.h lib/opencl/signature.c lib/opencl/slab.c \
	lib/opencl/slab.h \
	lib/plan/access.c lib/plan/costs.c lib/plan/costs.h lib/plan/obstacle.c \
	lib/plan/obstacle.h lib/plan/overlap.c lib/plan/plan.c lib/plan/plan.h lib/plan/predict.c \
	lib/plan/predict.h lib/plan/readings.c lib/plan/span.h lib/plan/task.h \
	lib/plan/verify/checks.h lib/plan/verify/deeds.c lib/plan/verify/executions.c \
	lib/plan/verify/form.c lib/plan/verify/likeness.c lib/plan/verify/members.c \
	lib/plan/verify/order.c lib/plan/verify/pieces.c lib/plan/verify/sequence.c \
	lib/plan/verify/state.c lib/plan/verify/state.h lib/plan/verify/steps.c \
	lib/plan/verify/tables.c lib/plan/verify/verify.c lib/plan/verify/verify.h \
	lib/plan/verify/versions.c lib/plan/verify/waits.c \
	lib/report/dag.c lib/report/dag.h lib/report/dot.c lib/report/dot.h lib/report/format.c \
	lib/report/format.h lib/report/label.c lib/report/label.h lib/report/layout.c \
	lib/report/layout.h lib/report/occupancy.c lib/report/occupancy.h lib/report/picture.c \
	lib/report/picture.h lib/report/recording.c lib/report/recording.h lib/report/report.c \
	lib/report/report.h lib/report/slices.c lib/report/slices.h lib/report/statistics.c \
	lib/report/statistics.h lib/report/svg.c lib/report/table.c lib/report/trace.c \
	lib/report/trace.h lib/report/work.c lib/report/work.h \
	lib/run/bind.c lib/run/command.c lib/run/command.h lib/run/copier.c lib/run/copier.h \
	lib/run/function.c lib/run/lane.c lib/run/lane.h lib/run/lodging.c lib/run/merged.c \
	lib/run/merged.h lib/run/meter.c lib/run/meter.h lib/run/progress.c lib/run/progress.h \
	lib/run/provision.c lib/run/provision.h lib/run/replay.c lib/run/replayer.h \
	lib/run/residence.c lib/run/residence.h lib/run/runner.c lib/run/runner.h \
	lib/run/stores.c lib/run/stores.h lib/run/submit.c lib/run/team.c lib/run/team.h \
	lib/run/view.c lib/run/view.h lib/run/walk.c lib/run/witness.c lib/run/witness.h \
	lib/run/check/checker.c lib/run/check/checker.h lib/run/check/probe.c \
	lib/run/check/probe.h lib/run/check/stand_in.c lib/run/check/trial.c \
	lib/run/check/trial.h lib/run/check/verdict.c lib/run/check/verdict.h \
	lib/run/network/meetings.c lib/run/network/messages.c lib/run/network/network.h \
	lib/run/network/pump.c \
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
	lib/source/vocabulary.h lib/source/wrapper.c lib/source/wrapper.h

EXTRA_DIST += kernels/copy_runs.cl kernels/elements.cl kernels/inspect.cl kernels/reduce.cl
