# The n-grams that a prediction shares with each reference, for one order after another.
#
# Each token position has a *state* that stands for the n-gram starting there, and is 0 once that
# cannot be shared. For a prediction of up to 64 tokens, a reference's state is the bit mask of the
# places where the prediction has the n-gram. For a longer one it is an id of the n-gram, which
# keeps the time linear.

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from parent.cover cimport mark_positions
from parent.weights cimport Weights
from shared.keys cimport Key, number_key
from shared.memory cimport Arena, take, take_zeroed
from shared.vocabulary cimport Vocabulary, count_ids, find_id, intern, restart_ids


cdef struct Shared:
    Py_ssize_t count  # the sum of min(count in the prediction, count in the reference)
    double weight     # the same sum, with each n-gram's weight


cdef struct Matcher:
    const int32_t* prediction  # id 0 is a token that no reference has
    Py_ssize_t size
    Py_ssize_t order
    uint64_t* states           # the prediction's, and then the references'
    uint64_t* masks            # short predictions: each id's positions
    Vocabulary ngrams          # long predictions: (state, next id) to the next state
    int32_t* counts            # long predictions: how often each state occurs in it
    int32_t* used              # long predictions: how often the current reference has matched it
    int32_t* most              # long predictions: the most that any one reference has
    uint64_t taken             # short predictions: the positions that any reference has matched


cdef inline int begin_matching(
    Matcher* matcher,
    Arena* arena,
    const int32_t* prediction,
    Py_ssize_t size,
    Py_ssize_t positions,
    int32_t id_count,
) except -1 nogil:
    matcher.prediction, matcher.size, matcher.order = prediction, size, 0
    matcher.states = <uint64_t*>take(arena, positions, sizeof(uint64_t))
    if size <= 64:
        memset(matcher.states, 0xFF, positions * sizeof(uint64_t))
        matcher.masks = <uint64_t*>take_zeroed(arena, id_count + 1, sizeof(uint64_t))
        mark_positions(matcher.masks, prediction, size)
    else:
        memset(matcher.states, 1, positions * sizeof(uint64_t))
        matcher.counts = <int32_t*>take(arena, size + 1, sizeof(int32_t))
        matcher.most = <int32_t*>take(arena, size + 1, sizeof(int32_t))
        matcher.used = <int32_t*>take_zeroed(arena, size + 1, sizeof(int32_t))
    return 0


cdef inline Key extended(uint64_t state, int32_t token) noexcept nogil:
    return number_key(state << 32 | <uint64_t>token)


cdef inline int next_order(Matcher* matcher) except -1 nogil:
    """Lengthen the prediction's n-grams by a token."""
    cdef const int32_t* last = matcher.prediction + matcher.order
    cdef Py_ssize_t i, count = matcher.size - matcher.order
    cdef uint64_t* states = matcher.states
    matcher.order += 1
    matcher.taken = 0
    if matcher.size <= 64:
        return 0
    restart_ids(&matcher.ngrams, min(matcher.size, 255))
    memset(matcher.counts, 0, (matcher.size + 1) * sizeof(int32_t))
    memset(matcher.most, 0, (matcher.size + 1) * sizeof(int32_t))
    for i in range(count):
        if states[i] and last[i]:
            states[i] = intern(&matcher.ngrams, extended(states[i], last[i]), NULL)
            matcher.counts[states[i]] += 1
        else:
            states[i] = 0
    return 0


cdef inline Shared match_reference(
    Matcher* matcher,
    const int32_t* reference,
    Py_ssize_t size,
    Py_ssize_t position,
    const Weights* weights,
) noexcept nogil:
    """Lengthen the n-grams of the reference at `position`, and match them."""
    cdef Py_ssize_t i, shift = matcher.order - 1, count = size - shift
    cdef const int32_t* last = reference + shift
    cdef uint64_t* states = matcher.states + position
    cdef const uint64_t* masks = matcher.masks
    cdef const double* upper = weights.upper + position
    cdef const double* lower = weights.lower + position
    cdef uint64_t state, unused = ~0ULL
    cdef Shared shared = Shared(0, 0)
    cdef int hit
    if matcher.order > matcher.size:
        return shared
    if matcher.size <= 64:
        for i in range(count):
            states[i] &= masks[last[i]] >> shift
            state = states[i] & unused
            unused ^= state & (0 - state)
            hit = state != 0
            shared.count += hit
            shared.weight += hit * (upper[i] - lower[i])
        matcher.taken |= ~unused
        return shared
    if count_ids(&matcher.ngrams) == 0:
        return shared
    for i in range(count):
        if states[i]:
            state = states[i] = find_id(&matcher.ngrams, extended(states[i], last[i]), NULL)
            hit = matcher.used[state] < matcher.counts[state]
            matcher.used[state] += hit
            shared.count += hit
            shared.weight += hit * (upper[i] - lower[i])
    for i in range(count):
        matcher.most[states[i]] = max(matcher.most[states[i]], matcher.used[states[i]])
        matcher.used[states[i]] = 0
    return shared


cdef inline int32_t clipped_matches(const Matcher* matcher) noexcept nogil:
    """BLEU's count for this order: each n-gram, at most as often as any one reference has it.

    Every reference takes an n-gram's first positions, so their union is the largest of them.
    """
    cdef uint64_t bits = matcher.taken
    cdef int32_t state, count = 0
    if matcher.size > 64:
        for state in range(count_ids(&matcher.ngrams)):
            count += matcher.most[state + 1]
        return count
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56
