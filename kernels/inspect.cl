/* Prepares and examines the stand-in for a buffer; see lib/opencl/inspect.h, which has the same
 * steps and job. Each work-item takes chunks of one run of bytes. */
enum { LAY, SCAN, LOAD, PAD, COMPARE, DIGEST };
enum { CHUNK = 64 };

struct job {
    ulong step, slot;
    ulong offset, run_bytes, runs, planes, run_pitch, plane_pitch;
    ulong slab_shift;
    ulong usual, other, turn, grain;
    ulong first_watched;
    ulong element_size;
};

/* It varies with the place and the buffer, so that a stray copy of it shows. */
ulong other_word(const struct job *job, ulong at)
{
    return job->other ^ job->grain * ((at / 8 + (job->slot << 32)) * 0x9E3779B97F4A7C15UL >> 58);
}

ulong ground_word(const struct job *job, ulong at)
{
    const ulong others = sub_sat(job->turn, at);
    const ulong mask = others < 8 ? (1UL << 8 * others) - 1 : ULONG_MAX;
    return (other_word(job, at) & mask) | (job->usual & ~mask);
}

uchar ground_byte(const struct job *job, ulong at)
{
    return (at < job->turn ? other_word(job, at) : job->usual) >> at % 8 * 8;
}

/* These two give the first byte that was changed, or ULONG_MAX. */

ulong visit_words(const struct job *job, global uchar *copy, ulong begin, ulong end)
{
    for (ulong at = begin; at < end; at += 8) {
        global ulong *const word = (global ulong *)(copy + at);
        if (job->step == LAY)
            *word = ground_word(job, at);
        const ulong changed = *word ^ ground_word(job, at);
        if (changed)
            return at + (63 - clz(changed & -changed)) / 8;
    }
    return ULONG_MAX;
}

ulong visit_bytes(const struct job *job, global uchar *copy, global const uchar *slab, ulong start,
                  ulong begin, ulong end, ulong *digest)
{
    ulong changed = ULONG_MAX;
    for (ulong at = begin; at < end; at++) {
        if (job->step == COMPARE && copy[at] != slab[at + job->slab_shift])
            changed = min(changed, at);
        *digest = rotate((*digest ^ copy[at]) * 0x9E3779B97F4A7C15UL, 29UL);
        copy[at] = job->step == LOAD ? slab[at + job->slab_shift] : ground_byte(job, at);
        if (job->step == PAD && (at - start) % job->element_size != 0)
            copy[at] = job->usual >> at % 8 * 8;
    }
    return changed;
}

kernel void cldag_inspect(global uchar *copy, global const uchar *slab, global uint *findings,
                          struct job job)
{
    const ulong run_chunks = (job.run_bytes + CHUNK - 1) / CHUNK;
    for (ulong i = get_global_id(0); i < run_chunks * job.runs * job.planes;
         i += get_global_size(0)) {
        const ulong run = i / run_chunks;
        const ulong start =
            job.offset + run % job.runs * job.run_pitch + run / job.runs * job.plane_pitch;
        const ulong begin = start + i % run_chunks * CHUNK;
        const ulong end = min(begin + CHUNK, start + job.run_bytes);
        ulong digest = begin << 16 | job.slot;
        const ulong changed = job.step <= SCAN
                                  ? visit_words(&job, copy, begin, end)
                                  : visit_bytes(&job, copy, slab, start, begin, end, &digest);
        if (job.step == DIGEST)
            atomic_add(findings, (uint)(digest * 0x9E3779B97F4A7C15UL >> 32));
        if (changed != ULONG_MAX)
            atomic_min(findings + 1 + job.slot,
                       (uint)min(changed - job.first_watched, (ulong)UINT_MAX - 1));
    }
}
