"""Compute shaders that grow in one way each, to show whether time and memory keep in step with the input."""

from collections.abc import Callable, Iterable

PRELUDE = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };
"""


def shader(body: Iterable[str], before: Iterable[str] = ()) -> str:
    """Every shape starts from two values that cannot be folded and stores one, so that no code is dead."""
    lines = [*before, "void main() {", "uint x = data[0], y = data[1];", *body, "data[0] = x;", "}"]
    return PRELUDE + "\n".join(lines) + "\n"


def step(i: int) -> str:
    return f"x = (x ^ y) * {2 * i + 3}u;"


def loop(i: int) -> str:
    return f"for (uint i{i} = 0; i{i} < y; ++i{i})"


def straight(n: int) -> str:
    return shader(step(i) for i in range(n))


def branches(n: int) -> str:
    return shader(f"if (x > {i}u) {{ data[{i + 2}] = x; {step(i)} }} else {{ x += y; }}" for i in range(n))


def flat_branches(n: int) -> str:
    return shader(f"if (x > {i}u) {{ {step(i)} }}" for i in range(n))


def returns(n: int) -> str:
    exits = (f"if (x == {i}u) return y + {i}u; {step(i)}" for i in range(n))
    return shader(["x = f(x, y);"], ["uint f(uint x, uint y) {", *exits, "return x; }"])


def loops(n: int) -> str:
    return shader(f"{loop(i)} {{ {step(i)} }}" for i in range(n))


def with_variables(n: int, use: Iterable[str]) -> str:
    declare = (f"uint v{i} = data[{i + 2}];" for i in range(n))
    return shader([*declare, *use, *(f"x = x * 3u + v{i};" for i in range(n))])


def variables(n: int) -> str:
    return with_variables(n, [loop(0), "{", *(f"v{i} += v{(i + 1) % n};" for i in range(n)), "}"])


def variables_and_branches(n: int) -> str:
    return with_variables(n, (f"if (y > {i}u) {{ v{i} *= x; data[1] = v{i}; }}" for i in range(n)))


def variables_and_loops(n: int) -> str:
    return with_variables(n, (f"{loop(i)} v{i} *= x;" for i in range(n)))


def calls(n: int) -> str:
    return shader((f"x = f(x, y + {i}u);" for i in range(n)), [f"uint f(uint x, uint y) {{ {step(0)} return x; }}"])


def functions(n: int) -> str:
    declare = (f"uint f{i}(uint x, uint y) {{ {step(i)} return x; }}" for i in range(n))
    return shader((f"x = f{i}(x, y);" for i in range(n)), declare)


def switch(n: int) -> str:
    return shader(["switch (y) {", *(f"case {i}u: {step(i)} break;" for i in range(n)), "}"])


def nested_branches(n: int) -> str:
    return shader([*(f"if (x > {i}u) {{ {step(i)}" for i in range(n)), "}" * n])


def nested_loops(n: int) -> str:
    return shader([*(f"{loop(i)} {{ {step(i)}" for i in range(n)), "}" * n])


def nested_calls(n: int) -> str:
    chain = (f"uint f{i + 1}(uint x, uint y) {{ {step(i)} return f{i}(x, y); }}" for i in range(n))
    return shader([f"x = f{n}(x, y);"], ["uint f0(uint x, uint y) { return x; }", *chain])


# Each shape's smaller size. Ten times that stays within the library's limits.
SIZES: dict[Callable[[int], str], int] = {
    straight: 2000,
    branches: 1000,
    flat_branches: 1000,
    returns: 1000,
    loops: 500,
    variables: 500,
    variables_and_branches: 500,
    variables_and_loops: 500,
    calls: 1000,
    functions: 500,
    switch: 1000,
    nested_branches: 90,
    nested_loops: 45,
    nested_calls: 90,
}
