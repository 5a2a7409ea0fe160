# PARENT's arithmetic, which every convention and every kind of entailment shares.

cimport cython
from cpython cimport array
from cpython.ref cimport PyObject
from libc.math cimport exp, fabs, log, pow, sqrt
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free

from parent.cover cimport cover_entries
from parent.example cimport Example, Texts
from parent.ngrams cimport (
    Matcher, Shared, begin_matching, clipped_matches, match_reference, next_order
)
from parent.weights cimport Weights, set_order, total, total_weight, weigh_by_list, weigh_by_overlap
from shared.arrays cimport new_array
from shared.buffers cimport INT32, Buffer, Indices, borrow, indices_of
from shared.keys cimport Key
from shared.memory cimport Arena, free_arena, reset_arena, take, take_zeroed
from shared.vocabulary cimport Index, build_index, find_all, free_vocabulary
from shared.watch cimport Watch, tick


cdef enum:
    BLEU_ORDERS = 4
    BLEU_COUNTS = 2 * BLEU_ORDERS + 2  # by order the matches, then the n-grams; then two lengths


cdef struct Scores:
    double precision, recall, f


cdef struct Product:  # value * exp(logarithm), so that many small factors do not underflow
    double value, logarithm


cdef inline void multiply(Product* product, double factor) noexcept nogil:
    if factor < 1e-100 or product.value < 1e-100:
        product.logarithm += log(factor)
    else:
        product.value *= factor


cdef inline double power(double base, double exponent) noexcept nogil:
    if exponent == 0.5:  # the default weight and order need only square roots, which are quicker
        return sqrt(base)
    return sqrt(sqrt(base)) if exponent == 0.25 else pow(base, exponent)


cdef inline double root(Product product, double degree) noexcept nogil:
    cdef double value = power(product.value, 1 / degree)
    return value * exp(product.logarithm / degree) if product.logarithm else value


@cython.final
cdef class Kernel:
    """Scores predictions against one Gold. One thread uses it at a time.

    `lambda_weight` below 0 is the heuristic. With `best_reference`, the reference with the best F
    gives all three scores; otherwise each is its own maximum.

    Users' functions come as hooks. `weigh(item, order)` returns a double for each token position
    of the prediction and then the references: the weight of the n-gram that starts there.
    `mention(item, text)` returns a double for each entry; text 0 is the prediction, and text k the
    k-th reference. `trace(kind, *values)` is told each step's values, for explanations.
    """

    cdef Gold gold
    cdef double lambda_weight, smoothing
    cdef Py_ssize_t max_order
    cdef bint best_reference, bleu
    cdef Cooccurrence cooccurrence
    cdef object poll
    cdef public object weigh, mention, trace

    cdef Arena arena
    cdef Watch watch
    cdef Index index
    cdef Matcher matcher

    # The item being scored. Its *positions* are the prediction's tokens and then the references'.
    cdef Py_ssize_t item, size, positions
    cdef Example example
    cdef int32_t* prediction
    cdef Weights weights
    cdef int32_t[<int>BLEU_COUNTS] bleu_counts
    cdef double* covers  # by entry
    cdef uint64_t* masks
    cdef uint64_t* cover_states

    def __cinit__(
        self,
        Gold gold not None,
        double lambda_weight,
        double smoothing,
        Py_ssize_t max_order,
        bint best_reference,
        bint bleu,
        Cooccurrence cooccurrence,
        poll not None,
    ):
        self.gold, self.cooccurrence, self.poll = gold, cooccurrence, poll
        self.lambda_weight, self.smoothing = lambda_weight, smoothing
        self.max_order, self.best_reference, self.bleu = max_order, best_reference, bleu
        self.watch.poll = <PyObject*>poll

    def __dealloc__(self):
        free_arena(&self.arena)
        free(self.index.slots.data)
        free_vocabulary(&self.matcher.ngrams)

    def score(self, Column predictions not None, examples=None, texts=None):
        """Arrays of precision, recall and F, and with `bleu` of its ten counts.

        Item i is prediction texts[i] against example examples[i]. By default either is i.
        """
        cdef Indices wanted = checked_indices(examples, self.gold.count)
        cdef Indices given = checked_indices(texts, len(predictions))
        cdef Py_ssize_t item, index, k, indexed = -1, count = given.size
        cdef Scores scores
        cdef int32_t* counts[<int>BLEU_COUNTS]
        if count != wanted.size:
            raise ValueError("not one example for each prediction")
        cdef array.array precisions = new_array("d", count), recalls = new_array("d", count)
        cdef array.array f_scores = new_array("d", count)
        cdef list columns = [precisions, recalls, f_scores]
        for k in range(BLEU_COUNTS * self.bleu):
            columns.append(new_array("i", count))
            counts[k] = <int32_t*>(<array.array>columns[3 + k]).data.as_ints
        with nogil:
            for item in range(count):
                self.item = item
                index = item if wanted.data == NULL else wanted.data[item]
                if index != indexed:
                    self.example = self.gold.example(index)
                    build_index(
                        &self.index, self.example.keys, self.example.id_count, self.example.id_count
                    )
                    indexed = index
                self.load(predictions, item if given.data == NULL else given.data[item])
                self.score_item(&scores)
                precisions.data.as_doubles[item] = scores.precision
                recalls.data.as_doubles[item] = scores.recall
                f_scores.data.as_doubles[item] = scores.f
                for k in range(BLEU_COUNTS * self.bleu):
                    counts[k][item] = self.bleu_counts[k]
        return tuple(columns)

    cdef int load(self, Column predictions, Py_ssize_t text) except -1 nogil:
        cdef Py_ssize_t first = first_token(predictions, text)
        cdef const Key* keys = predictions.keys.data + first
        cdef Texts entries = self.example.entries, references = self.example.references
        cdef Arena* arena = &self.arena
        self.size = count_tokens(predictions, text)
        self.positions = self.size + references.bounds[references.count] - references.bounds[0]
        reset_arena(arena)
        self.prediction = <int32_t*>take(arena, self.size, sizeof(int32_t))
        self.covers = <double*>take(arena, entries.count, sizeof(double))
        self.masks = <uint64_t*>take_zeroed(arena, self.example.id_count + 1, sizeof(uint64_t))
        self.cover_states = <uint64_t*>take(
            arena, entries.bounds[entries.count] - entries.bounds[0], sizeof(uint64_t)
        )
        find_all(
            &self.index,
            self.example.keys,
            &self.gold.vocabulary.store,
            self.prediction,
            keys,
            self.size,
            &predictions.store,
        )
        if self.cooccurrence is None and self.weigh is None:
            return weigh_by_overlap(
                &self.weights,
                arena,
                self.prediction,
                self.size,
                references.ids + references.bounds[0],
                self.positions,
                self.example.supported,
            )
        weigh_by_list(&self.weights, arena, self.positions, self.weigh is None)
        return self.weigh_by_cooccurrence(predictions, keys) if self.weigh is None else 0

    cdef int weigh_by_cooccurrence(self, Column predictions, const Key* keys) except -1 nogil:
        cdef Example example = self.example
        cdef const int32_t* reference_ids = example.references.ids + example.references.bounds[0]
        cdef int32_t* table = <int32_t*>take(&self.arena, example.supported, sizeof(int32_t))
        cdef double* by_id = <double*>take_zeroed(&self.arena, example.id_count + 1, sizeof(double))
        cdef Py_ssize_t i, known = self.cooccurrence.table_ids(
            table, example.keys, example.supported, &self.gold.vocabulary.store
        )
        cdef double* logarithms = self.weights.logarithms
        for i in range(example.supported, example.id_count):
            by_id[i + 1] = log(self.cooccurrence.probability(
                example.keys[i], &self.gold.vocabulary.store, table, known
            ))
            tick(&self.watch, known)
        for i in range(self.size):
            logarithms[i] = by_id[self.prediction[i]] if self.prediction[i] else log(
                self.cooccurrence.probability(keys[i], &predictions.store, table, known)
            )
            tick(&self.watch, known)
        for i in range(self.positions - self.size):
            logarithms[self.size + i] = by_id[reference_ids[i]]
        return 0

    cdef list token_weights(self):
        return [self.weights.upper[i] - self.weights.lower[i] for i in range(self.size)]

    cdef double cover(self, Py_ssize_t text, const int32_t* ids, Py_ssize_t size) except -1 nogil:
        cdef Texts entries = self.example.entries
        if self.mention is None:
            cover_entries(
                self.covers, entries, ids, size, self.masks, self.cover_states, &self.watch
            )
        else:
            with gil:
                fill(self.covers, entries.count, self.mention(self.item, text))
        return total(self.covers, entries.count) / entries.count

    cdef int multiply_orders(self, Product* precisions, Product* recalls) except -1 nogil:
        """Multiply up each reference's precision and recall over all the orders."""
        cdef Texts references = self.example.references
        cdef Py_ssize_t order, k, size, position, ngrams, orders = max(self.size, 1)
        cdef double scale, entailed, wanted, precision, recall
        cdef Shared shared
        for k in range(references.count):
            precisions[k] = recalls[k] = Product(1, 0)
            orders = max(orders, references.bounds[k + 1] - references.bounds[k])
        orders = min(orders, self.max_order)
        begin_matching(
            &self.matcher,
            &self.arena,
            self.prediction,
            self.size,
            self.positions,
            self.example.id_count,
        )
        for order in range(1, orders + 1):
            set_order(&self.weights, order)
            if self.weigh is not None:
                with gil:
                    fill(self.weights.listed, self.positions, self.weigh(self.item, order))
            next_order(&self.matcher)
            scale = self.weights.scale
            ngrams = self.size - order + 1
            entailed = total_weight(&self.weights, 0, ngrams, order)
            if order == 1 and self.trace is not None:
                with gil:
                    self.trace("tokens", self.token_weights())
            for k in range(references.count):
                size = references.bounds[k + 1] - references.bounds[k]
                position = self.size + references.bounds[k] - references.bounds[0]
                shared = match_reference(
                    &self.matcher,
                    references.ids + references.bounds[k],
                    size,
                    position,
                    &self.weights,
                )
                wanted = total_weight(&self.weights, position, size - order + 1, order)
                precision = 0
                if ngrams > 0:
                    precision = (shared.count * scale + entailed - shared.weight) / (ngrams * scale)
                recall = shared.weight / wanted if wanted else 1
                if order > 1:
                    precision = precision if precision > 0 else self.smoothing
                    recall = recall if recall > 0 else self.smoothing
                multiply(precisions + k, precision)
                multiply(recalls + k, recall)
                if self.trace is not None:
                    with gil:
                        self.trace("order", k, precision, recall)
            if self.bleu and order <= BLEU_ORDERS:
                self.bleu_counts[order - 1] = clipped_matches(&self.matcher)
            tick(&self.watch, self.positions)
        if orders < self.max_order:  # no text has longer n-grams: precision is smoothed, recall 1
            for k in range(references.count):
                precisions[k].logarithm += (self.max_order - orders) * log(self.smoothing)
        return 0

    cdef int finish_bleu(self) except -1 nogil:
        """Match any orders that PARENT had no need of, and count the n-grams and the lengths."""
        cdef Texts references = self.example.references
        cdef Py_ssize_t order, k, start, size, closest = 0
        for order in range(self.matcher.order, BLEU_ORDERS):
            next_order(&self.matcher)
            for k in range(references.count):
                start, size = references.bounds[k], references.bounds[k + 1] - references.bounds[k]
                match_reference(
                    &self.matcher,
                    references.ids + start,
                    size,
                    self.size + start - references.bounds[0],
                    &self.weights,
                )
            self.bleu_counts[order] = clipped_matches(&self.matcher)
        for order in range(BLEU_ORDERS):
            self.bleu_counts[BLEU_ORDERS + order] = max(self.size - order, 0)
        for k in range(references.count):
            size = references.bounds[k + 1] - references.bounds[k]
            # A quarter less makes the shorter one win a tie.
            if k == 0 or fabs(self.size - 0.25 - size) < fabs(self.size - 0.25 - closest):
                closest = size
        self.bleu_counts[BLEU_COUNTS - 2], self.bleu_counts[BLEU_COUNTS - 1] = self.size, closest
        return 0

    cdef int score_item(self, Scores* best) except -1 nogil:
        cdef Texts references = self.example.references
        cdef Product* precisions = <Product*>take(&self.arena, references.count, sizeof(Product))
        cdef Product* recalls = <Product*>take(&self.arena, references.count, sizeof(Product))
        cdef double table_recall, reference_recall, weight = self.lambda_weight
        cdef Scores scores
        cdef Py_ssize_t k
        self.multiply_orders(precisions, recalls)
        if self.bleu:
            self.finish_bleu()
        table_recall = self.cover(0, self.prediction, self.size) or self.smoothing
        if self.trace is not None:
            with gil:
                self.trace("table", table_recall, listed(self.covers, self.example.entries.count))
        for k in range(references.count):
            if self.lambda_weight < 0:
                weight = 1 - self.cover(
                    k + 1,
                    references.ids + references.bounds[k],
                    references.bounds[k + 1] - references.bounds[k],
                )
            reference_recall = root(recalls[k], self.max_order) or self.smoothing
            scores.precision = root(precisions[k], self.max_order)
            scores.recall = 0
            if reference_recall and table_recall:
                scores.recall = power(reference_recall, 1 - weight) * power(table_recall, weight)
            scores.f = (
                2 * scores.precision * scores.recall / (scores.precision + scores.recall + 1e-8)
            )
            if self.trace is not None:
                with gil:
                    self.trace(
                        "reference",
                        reference_recall,
                        weight,
                        scores.precision,
                        scores.recall,
                        scores.f,
                    )
            if k == 0 or (self.best_reference and scores.f > best.f):
                best[0] = scores
            elif not self.best_reference:
                best.precision = max(best.precision, scores.precision)
                best.recall = max(best.recall, scores.recall)
                best.f = max(best.f, scores.f)
        return 0


def mean(array.array values not None):
    """The mean of an array of doubles, summed with Kahan's correction."""
    cdef double running = 0, lost = 0, term, before
    cdef Py_ssize_t i
    if values.typecode != "d" or not values:
        raise ValueError("expected some doubles")
    for i in range(len(values)):
        term, before = values.data.as_doubles[i] - lost, running
        running += term
        lost = (running - before) - term
    return running / len(values)


def total_count(counts):
    """The sum of an array of 32-bit integers."""
    cdef Buffer buffer = borrow(counts, INT32, 1)
    cdef long long running = 0
    cdef Py_ssize_t i
    for i in range(buffer.shape[0]):
        running += (<const int32_t*>buffer.data)[i]
    return running


cdef Indices checked_indices(object indices, Py_ssize_t count) except *:
    """None stands for all of them in order, and has no data."""
    cdef Py_ssize_t i
    if indices is None:
        return Indices(NULL, count)
    cdef Indices checked = indices_of(indices)
    for i in range(checked.size):
        if not 0 <= checked.data[i] < count:
            raise IndexError(checked.data[i])
    return checked


cdef int fill(double* values, Py_ssize_t count, list source) except -1:
    cdef Py_ssize_t i
    if len(source) != count:
        raise ValueError("a hook returned the wrong number of values")
    for i in range(count):
        values[i] = source[i]
    return 0


cdef list listed(const double* values, Py_ssize_t count):
    return [values[i] for i in range(count)]
