"""The resampling kernels in plain Python."""

WORD = 2**64


def avalanche(word):
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB % WORD
    return word ^ word >> 31


class Stream:
    def __init__(self, seed):
        self.state = avalanche(seed)

    def below(self, limit):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % WORD
        return (self.state >> 32) * limit >> 32

    def bytes(self):
        self.state = (self.state + 0x9E3779B97F4A7C15) % WORD
        return avalanche(self.state).to_bytes(8, "little")


def draw_sums(values, counts, seed):
    stream, sums = Stream(seed), [0] * counts.shape[1]
    for number, by_resample in enumerate(counts):
        block = values[256 * number : 256 * (number + 1)]
        for resample, count in enumerate(by_resample):
            if len(block) < 256:
                picks = [stream.below(len(block)) for _ in range(count)]
            else:
                picks = b"".join(stream.bytes() for _ in range(count // 8 + 1))[:count]
            sums[resample] += sum(block[pick] for pick in picks)
    return sums


def subset_sums(values, resamples, seed):
    stream, sums = Stream(seed), [0] * resamples
    for start in range(0, len(values), 64):
        for resample in range(resamples):
            picks = stream.bytes()
            for i, value in enumerate(values[start : start + 64]):
                sums[resample] += value * (picks[i // 4 % 8] >> (i // 32 * 4 + i % 4) & 1)
    return sums
