// Writes one random shader. Three disciplines give it exactly one right result:
//
// - Each value and each point of the code has a Spread, which says where derivatives, barriers and uniform indices
//   are allowed.
// - An invocation writes only memory that it owns, unless a barrier, a lock or a commutative atomic orders it.
// - A float is either tame, with so few bits that no order of evaluation rounds it, or Wild, and then rounding must be
//   that of the source.
//
// C++ leaves the order of arguments open, so no call takes two that make choices, other than in braces.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <functional>

#include "tests/random/spirv/module_writer.h"
#include "tests/random/spirv/pipeline.h"

namespace dovetail::test::generator {

using enum spv::Op;
using spv::Capability;
using spv::Decoration;
using spv::StorageClass;

enum class Kind : uint8_t {
  U32,
  Bool,
  U8,
  U16,
  U64,
  F16,
  F32,
  F64,
  Wild,    // An f32 of any size.
  Record,  // A struct of words.
  Texel,
  BufferPointer,  // To the first or second of four words that the invocation owns.
  SharedPointer,  // To a word that the invocation owns.
  Count,
};

// Among which invocations a value is the same, or which of them reach a point together.
enum class Spread : uint8_t {
  Uniform,
  Quad,
  Lane,
  Unsure,  // Undefined in a helper, so it must not reach a neighbour.
};

// A tame float is less than 2^whole in size, and a multiple of 2^-fraction.
struct Digits {
  int whole = 0, fraction = 0;
};

struct Value {
  Id id = 0;
  Kind kind = Kind::U32;
  Spread spread = Spread::Uniform;
  Digits digits;
};

// Each pipeline has only some, so that those meet more often.
struct Features {
  Runner runner = Runner::Interpreter;
  std::vector<Kind> integers{Kind::U32};
  std::vector<Kind> floats{Kind::F32};
  bool wild = false, precise = false, invariant = false;
  bool pointers = false, subgroups = false, descriptors = false, demotes = false, kills = false, signals = false;
};

struct Varying {
  enum class Mode : uint8_t { Flat, Smooth, NoPerspective, PerPrimitive };

  Kind kind;
  Mode mode;
  uint32_t width;
};

uint32_t bits_in(Kind kind);
constexpr bool is_tame_float(Kind kind) { return kind == Kind::F16 || kind == Kind::F32 || kind == Kind::F64; }
// What a tame float is cut down to before it goes into memory.
constexpr Digits stored_digits(Kind kind) { return kind == Kind::F16 ? Digits{2, 2} : Digits{4, 4}; }

class ShaderWriter {
 public:
  ShaderWriter(Choices& choices, const Features& features, ir::Stage stage, bool owns_storage)
      : choices_(choices), features_(features), stage_(stage), owns_storage_(owns_storage) {}

  void write(std::span<const Varying> varyings, bool has_task, SpirvPipeline& pipeline);

 private:
  using Body = std::function<void()>;
  using Scope = std::vector<uint32_t>;  // The entries of `known` whose definitions dominate a point.

  // Where a value's instruction may be written again, which tempts the optimiser to reuse the first.
  enum class Echo : uint8_t { Never, Anywhere, InWholeQuads, InSubgroups, WhileIndexIsUniform };

  struct Known {
    Value value;
    Echo echo;
    size_t instruction;
    bool is_defined;
  };

  struct Variable {
    Id id;
    StorageClass storage;
    Value like;           // The kind, spread and digits of what it holds.
    uint32_t length = 0;  // Of an array or vector; a power of two.
  };

  struct Label {
    Id id;
    Spread spread;  // The most by which a branch around a jump to it may differ.
    std::vector<std::pair<Id, Scope>> edges;
  };

  struct Callee {
    Id id;
    Spread control;
    Value result;
    std::vector<Kind> parameters;
  };

  struct Function {
    Words code;
    size_t last_instruction = 0;
    Id block = 0;  // 0 after a terminator.
    std::vector<Known> known;
    Scope scope;
    std::vector<Variable> variables;
    Spread control = Spread::Uniform;
    std::optional<Spread> return_spread;  // Nothing where it may not return.
    std::optional<Value> result;
    std::optional<Value> counter;  // Of the innermost loop.
    Label* loop_exit = nullptr;
    Label* loop_latch = nullptr;
    Label* switch_exit = nullptr;
    bool in_switch = false;
  };

  // instructions.cpp
  Id type_of(Kind kind);
  Id vector_of(Kind kind, uint32_t width);
  Id array_of(Id element, uint32_t length);
  Value number(uint64_t bits, Kind kind = Kind::U32);
  Value real_number(double value, Kind kind);
  Id emit(spv::Op op, Id type, Operands operands, std::span<const uint32_t> more = {});
  void act(spv::Op op, Operands operands = {}, std::span<const uint32_t> more = {});
  Value make(spv::Op op, Kind kind, std::initializer_list<Value> operands, std::span<const uint32_t> first = {});
  Value call_glsl(GLSLstd450 op, std::initializer_list<Value> operands);
  Value with(spv::Op op, Value x, uint64_t constant) { return make(op, x.kind, {x, number(constant, x.kind)}); }
  Value is(spv::Op op, Value x, uint64_t constant) { return make(op, Kind::Bool, {x, number(constant, x.kind)}); }
  Value extract(Value composite, Kind kind, uint32_t index);
  Value construct(Id type, std::initializer_list<Value> parts);
  Value load(Id pointer, Value like);
  Id element(StorageClass storage, Id type, Id base, Operands indices);
  Value keep(Value value, Echo echo = Echo::Anywhere, bool is_defined = true);
  std::optional<Value> recall(const Scope& scope, Kind kind, Spread limit);
  bool can_echo(const Known& known) const;
  void write_again(Known known);
  void echo();

  // values.cpp
  Kind any_kind();
  Value any(Kind kind, Spread limit, uint32_t depth = 2);
  Value integer(Spread limit, uint32_t depth = 2, Kind kind = Kind::U32);
  Value integer_leaf(Spread limit, Kind kind);
  Value integer_operation(Spread limit, uint32_t depth, Kind kind);
  Value condition(Spread limit, uint32_t depth = 1);
  Value index_below(uint32_t length, Spread limit);
  Value word_of(Value value);
  void observe(Value value);
  void declare_variables(StorageClass storage);
  Value place_in(const Variable& variable, Spread limit);
  std::optional<Value> read_variable(Kind kind, Spread limit);
  void assign_variable();

  // floats.cpp
  Value tame(Kind kind, Spread limit, uint32_t depth);
  Value tame_leaf(Kind kind, Spread limit);
  Value tame_sum(spv::Op op, Value x, Value y);
  Value tame_product(Value x, Value y);
  Value coarsen(Value x);
  Value wild(Spread limit, uint32_t depth);
  Value wild_leaf(Spread limit);
  Value wild_product(Spread limit);
  Value magic_number();
  void observe_rounding();
  Value storable(Value value);
  Value shade();

  // control_flow.cpp
  Spread any_spread();
  Label new_label(Spread spread) { return {module_.new_id(), spread, {}}; }
  Id edge_to(Label& label);
  void terminate(spv::Op op, Operands operands = {}, std::span<const uint32_t> more = {});
  void jump(Label& label);
  bool start(Label& label);
  void merge_values(const Label& label);
  void branch(Value test, const Body& then, const Body& otherwise = {});
  void loop_forever(const Body& body);
  void leave_loop() { jump(*f_.loop_exit); }
  void statements(uint32_t expected);
  void statement();
  void nested_statements();
  void involve_neighbours();
  void random_branch();
  void random_loop();
  void random_switch();
  void random_jump();
  void random_call();
  Callee write_callee();
  void open_function(Id id, Id result, std::span<const Kind> parameters, Spread spread);
  void write_return();

  // memory.cpp
  Id bind(bindings::Binding binding, StorageClass storage, Id type);
  Id block_of(Id member);
  Id buffer(bindings::Binding binding, Kind kind = Kind::U32, uint32_t width = 1);
  Id buffer_element(bindings::Binding binding, Value index, Kind kind = Kind::U32, uint32_t width = 1);
  Value uniform_float(uint32_t first_row, Spread limit);
  Value slot() { return load(slot_, {.spread = Spread::Lane}); }
  void access_word(Id pointer, bool stores);
  void read_neighbours();
  void access_neighbours();
  void access_typed();
  void access_atomically();
  Kind any_pointer_kind();
  Value new_pointer(Kind kind, Spread limit);
  void declare_pointer_variable();
  void access_through_pointer();
  void read_descriptor();
  Id descriptor_element(bindings::Binding binding, StorageClass storage, Id type, Value index);
  std::pair<Id, Value> prepare_sample(Value index);  // A texture and coordinates.

  // neighbours.cpp
  bool has_whole_quads() const;
  bool has_subgroups() const;
  void take_derivative();
  void use_subgroup();
  void demote();
  void fence(bool waits);
  Value lane() { return built_in(spv::BuiltIn::LocalInvocationIndex, Spread::Lane); }
  Value atomic(spv::Op op, Id pointer, Value operand);
  void prepare_workgroup();
  void add_to_tally();
  void read_tallies();
  void cooperate();
  Id signal(bool is_shared, uint32_t which);
  void exchange();
  void take_lock();
  void wait_for_flag();

  // stages.cpp
  Value built_in(spv::BuiltIn name, Spread spread);
  Id declare_varying(StorageClass storage, const Varying& varying, uint32_t location, uint32_t copies);
  void write_varyings(std::span<const Varying> varyings, bool per_primitive, Id copy);
  void write_position(Value column, double width, Value corner, Id copy);
  void write_results();
  void write_ending();
  void write_compute();
  void write_vertex(std::span<const Varying> varyings);
  void write_task();
  void write_mesh(std::span<const Varying> varyings, bool has_task);
  void write_fragment(std::span<const Varying> varyings);

  Choices& choices_;
  const Features& features_;
  ir::Stage stage_;
  bool owns_storage_;
  ModuleWriter module_;
  Function f_;
  std::array<Id, static_cast<size_t>(Kind::Count)> types_{};
  std::vector<Variable> globals_;
  std::vector<Variable> smooth_inputs_;
  std::vector<Callee> callees_;
  std::map<std::pair<bindings::Binding, Id>, Id> descriptors_;  // By binding and type.
  std::map<spv::BuiltIn, Id> built_ins_;
  Id main_ = 0, hash_ = 0, slot_ = 0, colour_ = 0;
  uint32_t group_size_ = 0;
  std::array<Id, 2> own_shared_{};  // Arrays with a word for each invocation.
  std::array<Id, 3> tallies_{};     // Shared sums. Only the initializer of `tally_pointer_` names the first.
  Id tally_pointer_ = 0, shared_signals_ = 0;
  bool is_ending_ = false;  // Invocations may return from main or be killed, so none can count on its neighbours.
  uint32_t nesting_ = 0, loops_ = 0;
  uint32_t statements_left_ = 0;
};

}  // namespace dovetail::test::generator
