from array import array

def graph_starts(
    data: bytes, first_line: int, last_block: bool
) -> tuple[array[int], array[int]]: ...
