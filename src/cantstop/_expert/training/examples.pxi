# The examples that the networks learn from: batches of new ones, and pools of old ones.

cdef struct Example:
    Worth base  # what the outputs are applied to
    Worth target
    int network, view
    int first, count  # of its inputs


cdef struct Batch:
    int count, room, input_count, input_room
    Example* examples
    Input* inputs


cdef struct Pool:  # when the newer batch is full, the older is dropped
    Batch newer, older


cdef int add_example(
    Batch* batch, int network, int view, const Inputs* inputs, const Worth* base,
    const Worth* target
) except -1 nogil:
    cdef Example example = Example(base[0], target[0], network, view, 0, inputs.count)
    return copy_example(batch, &example, <Input*>inputs.each)


cdef int copy_example(Batch* batch, const Example* example, const Input* inputs) except -1 nogil:
    cdef int first = batch.input_count
    if batch.count == batch.room:
        batch.examples = <Example*>doubled(batch.examples, &batch.room, sizeof(Example))
    if first + example.count > batch.input_room:
        batch.inputs = <Input*>doubled(batch.inputs, &batch.input_room, sizeof(Input))
    memcpy(batch.inputs + first, inputs + example.first, example.count * sizeof(Input))
    batch.examples[batch.count] = example[0]
    batch.examples[batch.count].first = first
    batch.count += 1
    batch.input_count += example.count
    return 0


cdef void* doubled(void* items, int* room, size_t size) except NULL with gil:
    """Move some items to a place with room for as many again, and for one example's inputs."""
    cdef int wider = max(2 * room[0], 2 * <int>MAX_INPUTS)
    cdef void* moved = allocate(wider, size)
    if items:
        memcpy(moved, items, room[0] * size)
    release(items)
    room[0] = wider
    return moved


cdef void release_batch(Batch* batch) noexcept:
    release(batch.examples)
    release(batch.inputs)


cdef int keep(Pool* pool, const Example* example, const Input* inputs, int most) except -1 nogil:
    """Add an example to a pool, whose batches hold at most so many inputs."""
    if pool.newer.input_count + example.count > most:
        pool.newer, pool.older = pool.older, pool.newer
        pool.newer.count = pool.newer.input_count = 0
    return copy_example(&pool.newer, example, inputs)


@cython.final
cdef class Examples:
    """A batch, which an Actor fills and a Learner reads."""

    cdef Batch batch
    cdef Networks networks  # whose rows it names

    def __dealloc__(self):
        release_batch(&self.batch)

    cdef void clear(self, Networks networks) noexcept:
        self.batch.count = self.batch.input_count = 0
        self.networks = networks
