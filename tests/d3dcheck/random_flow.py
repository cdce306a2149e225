"""Random structured control flow in the shapes that SPIR-V allows and glslang never writes.

Each block hashes a phi, a value of one of its dominators and some variables, so a wrong path or merge changes the
result. Loops draw on one supply of fuel, so every program ends.
"""

import random
from dataclasses import dataclass, field, replace

VARIABLES = 4
MOST_BLOCKS = 60
HEADER = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %global_id
OpExecutionMode %main LocalSize 16 1 1
OpDecorate %global_id BuiltIn GlobalInvocationId
OpDecorate %words ArrayStride 4
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 4
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%uvec3 = OpTypeVector %uint 3
%words = OpTypeRuntimeArray %uint
%Block = OpTypeStruct %words
%block_pointer = OpTypePointer StorageBuffer %Block
%word_pointer = OpTypePointer StorageBuffer %uint
%input_pointer = OpTypePointer Input %uvec3
%local = OpTypePointer Function %uint
%private = OpTypePointer Private %uint
%action = OpTypeFunction %void
%function = OpTypeFunction %uint %uint
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%c0 = OpConstant %uint 0
%c1 = OpConstant %uint 1
%c29 = OpConstant %uint 29
%c256 = OpConstant %uint 256
%middle = OpConstant %uint 0x80000000
%prime = OpConstant %uint 2654435761
%global_id = OpVariable %input_pointer Input
%results = OpVariable %block_pointer StorageBuffer
%fuel = OpVariable %private Private
%v0 = OpVariable %private Private %c1
"""
MAIN = """%main = OpFunction %void None %action
%entry = OpLabel
%ids = OpLoad %uvec3 %global_id
%id = OpCompositeExtract %uint %ids 0
OpStore %fuel %c29
%first = OpFunctionCall %uint %flow %id
%second = OpFunctionCall %uint %flow %first
%kept = OpLoad %uint %v0
%sum = OpIAdd %uint %second %kept
%slot = OpIMul %uint %id %c256
%result = OpAccessChain %word_pointer %results %c0 %slot
OpStore %result %sum
OpReturn
OpFunctionEnd
"""


@dataclass(eq=False)
class Block:
    name: str
    ending: str = "OpUnreachable"  # With @ for the block's own name.
    targets: list["Block"] = field(default_factory=list)
    burns_fuel: bool = False

    def __str__(self) -> str:
        return self.name

    def end(self, template: str, *targets: "Block", merge: str = "") -> None:
        self.ending = merge + template.format(*targets)
        self.targets = list(targets)


@dataclass(frozen=True)
class Scope:
    depth: int = 0
    loop_exits: tuple[Block, ...] = ()
    switch_exits: tuple[Block, ...] = ()
    may_return: bool = True


class Flow:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.count = 0
        self.blocks: list[Block] = []

    def new(self) -> Block:
        self.count += 1
        return Block(f"%b{self.count}")

    def fork(self, block: Block, one: Block, other: Block, merge: str = "") -> None:
        condition = self.random.choice(["%true", "%false", *["@_coin"] * 12])
        block.end(f"OpBranchConditional {condition} {{}} {{}}", *self.random.sample([one, other], 2), merge=merge)

    def chain(self, block: Block, last: Block, scope: Scope) -> None:
        """Makes a row of constructs from `block`, which goes on to `last` unless it leaves first."""
        inner = replace(scope, depth=scope.depth + 1)
        exits = [*scope.loop_exits, *scope.switch_exits]
        for _ in range(self.random.randrange(3) if scope.depth > 0 else 4):
            if self.count > MOST_BLOCKS or scope.depth > 3:
                break
            self.blocks.append(block)
            after = self.new()
            if exits and self.random.random() < 0.3:
                self.fork(block, self.random.choice(exits), after)
            else:
                self.random.choice([self.selection, self.loop, self.switch])(block, after, inner)
            block = after
        self.blocks.append(block)
        kind = self.random.randrange(12) if scope.depth > 0 else 0
        if kind == 0 and scope.may_return:
            block.end("OpReturnValue @_hash")
        elif kind == 1 and exits:
            block.end("OpBranch {}", self.random.choice(exits))
        elif kind == 2 and exits:
            self.fork(block, self.random.choice(exits), self.random.choice(exits))
        else:
            block.end("OpBranch {}", last)

    def selection(self, header: Block, merge: Block, scope: Scope) -> None:
        meeting = self.new() if self.random.random() < 0.3 else merge  # The arms may meet before the merge.
        arms = [self.new() if self.random.random() < 0.7 else meeting, self.new()]
        for arm in arms:
            if arm is not meeting:
                self.chain(arm, meeting, scope)
        if meeting is not merge:
            self.chain(meeting, merge, scope)
        self.fork(header, arms[0], arms[1], f"OpSelectionMerge {merge} None\n")

    def switch(self, header: Block, merge: Block, scope: Scope) -> None:
        cases = [self.new() for _ in range(self.random.randrange(4))]
        for case, following in zip(cases, [*cases[1:], merge], strict=False):
            self.chain(case, self.random.choice([following, merge]), replace(scope, switch_exits=(merge,)))
        default = cases.pop(0) if cases and self.random.random() < 0.5 else merge
        targets = [case for case in cases for _ in range(self.random.randint(1, 2))]
        targets += [merge] * self.random.randrange(2)
        literals = "".join(f" {literal} {{}}" for literal in self.random.sample(range(8), len(targets)))
        header.end(f"OpSwitch @_die {{}}{literals}", default, *targets, merge=f"OpSelectionMerge {merge} None\n")

    def loop(self, before: Block, merge: Block, scope: Scope) -> None:
        header = self.new()
        before.end("OpBranch {}", header)
        self.blocks.append(header)
        header.burns_fuel = True
        test = "OpBranchConditional @_fuelled {} {}"
        if self.random.random() < 0.15:
            header.end(test, header, merge, merge=f"OpLoopMerge {merge} {header} None\n")
            return
        body, onward, latch = self.new(), self.new(), self.new()
        declaration = f"OpLoopMerge {merge} {onward} None\n"
        self.chain(body, onward, Scope(scope.depth, (merge, onward), (), scope.may_return))
        self.chain(onward, latch, Scope(scope.depth + 1, may_return=False))
        self.blocks.append(latch)
        if self.random.random() < 0.5:
            header.end(test, body, merge, merge=declaration)
            latch.end("OpBranch {}", header)
        else:
            header.end("OpBranch {}", body, merge=declaration)
            latch.burns_fuel = True
            latch.end(test, header, merge)

    def predecessors(self, block: Block) -> list[Block]:
        return [other for other in self.blocks if block in other.targets]

    def dominators(self) -> dict[Block, list[Block]]:
        """Of the reachable blocks. They are in an order where only back edges go back."""
        found: dict[Block, list[Block]] = {self.blocks[0]: []}
        for block in self.blocks[1:]:
            if ways := [[*found[other], other] for other in self.predecessors(block) if other in found]:
                found[block] = [other for other in ways[0] if all(other in way for way in ways)]
        return found

    def code(self, block: Block, dominators: list[Block]) -> str:
        """Variables 0 and 1 start with a value. The others are read only where a dominator has written them."""
        lines = ["@ = OpLabel"]
        if block is self.blocks[0]:
            lines += [f"%v{number} = OpVariable %local Function" for number in range(1, VARIABLES)]
            lines += ["OpStore %v1 %seed"]
        pairs = " ".join(f"{other}_hash {other}" for other in self.predecessors(block))
        written = [int(other.name[2:]) % VARIABLES for other in dominators]
        lines += [
            f"@_in = OpPhi %uint {pairs}" if pairs else "@_in = OpCopyObject %uint %seed",
            f"@_read = OpLoad %uint %v{self.random.choice([0, 1, *written])}",
            "@_sum = OpIAdd %uint @_in @_read",
            f"@_more = OpIAdd %uint @_sum {f'{self.random.choice(dominators)}_sum' if dominators else '%c1'}",
            "@_hash = OpIMul %uint @_more %prime",
            f"OpStore %v{int(block.name[2:]) % VARIABLES} @_more",
            "@_coin = OpULessThan %bool @_hash %middle",
            "@_die = OpShiftRightLogical %uint @_hash %c29",
        ]
        if block.burns_fuel:
            lines += ["@_had = OpLoad %uint %fuel", "@_left = OpISub %uint @_had %c1", "OpStore %fuel @_left"]
            lines += ["@_some = OpSLessThan %bool %c0 @_left", "@_wants = OpINotEqual %bool @_die %c1"]
            lines += ["@_fuelled = OpLogicalAnd %bool @_some @_wants"]
        return "\n".join([*lines, block.ending]).replace("@", block.name)

    def text(self) -> str:
        self.chain(self.new(), self.new(), Scope())
        dominators = self.dominators()
        blocks = [self.code(block, dominators.get(block, [])) for block in self.blocks]
        start = "%flow = OpFunction %uint None %function\n%seed = OpFunctionParameter %uint"
        return "\n".join([HEADER, start, *blocks, "OpFunctionEnd", MAIN])
