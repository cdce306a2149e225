// The one way to change a shader's code once it has been built. A pass has a name, and replaces functions by what it
// writes through a builder:
//
//   run_pass(shader, "my pass", watch, [&](Pass& pass) {
//     pass.rebuild(kEntryPoint, Algebra::On, [&](Builder& builder, const Function& source) { ... });
//   });
//
// Afterwards the shader is verified and shown, if the watch asks for that.
#pragma once

#include <cstdint>
#include <utility>

#include "ir/build/builder.h"
#include "ir/shader.h"
#include "ir/transform/plan.h"

namespace dovetail::ir {

// The debugging switches. Neither changes the result.
struct PassWatch {
  bool verify = false;
  void (*show)(const void* user, const char* pass, const Shader& shader) = nullptr;
  const void* user = nullptr;
};

class Pass {
 public:
  Shader& shader() const { return shader_; }

  // Calls `write(builder, source)`. The function stays as it is until that returns.
  template <class Write>
  void rebuild(FunctionId function, Algebra algebra, Write write) {
    shader_.functions[function] = build(function, algebra, write);
  }

  // The same, but the source stays and what is written becomes a new last function.
  template <class Write>
  FunctionId derive(FunctionId function, Algebra algebra, Write write) {
    return shader_.functions.add(build(function, algebra, write));
  }

  // Rebuilds the function as an optimised copy of what `marks` has live.
  void recopy(FunctionId function, const Marks& marks, const CopyOptions& options);

  // Where a copy would cost too much: swaps one value of a function for the one instruction that `write(builder)`
  // makes. That must have the same type, and can have only constants for operands.
  template <class Write>
  void substitute(FunctionId function, Value value, Write write) {
    Function scratch(shader_.arena());
    Builder builder(shader_, scratch, Algebra::Off, 1);
    Inst& inst = shader_.functions[function].code[value.index()];
    builder.set_word(inst.word);
    inst = only_instruction(scratch, write(builder), value.type());
  }

 private:
  // Most passes add a few instructions.
  static constexpr uint32_t kHeadroom = 16;

  template <class Work>
  friend void run_pass(Shader& shader, const char* name, const PassWatch& watch, Work work);

  explicit Pass(Shader& shader) : shader_(shader) {}
  static const Inst& only_instruction(const Function& function, Value made, Type wanted);
  void finish(const char* name, const PassWatch& watch) const;

  template <class Write>
  Function build(FunctionId function, Algebra algebra, Write& write) {
    const Function& source = shader_.functions[function];
    Function made(shader_.arena());
    made.parameters = source.parameters;
    made.result = source.result;
    Builder builder(shader_, made, algebra, source.size() + kHeadroom);
    write(builder, source);
    return made;
  }

  Shader& shader_;
};

template <class Work>
void run_pass(Shader& shader, const char* name, const PassWatch& watch, Work work) {
  Pass pass(shader);
  work(pass);
  if (watch.verify || watch.show != nullptr) pass.finish(name, watch);
}

}  // namespace dovetail::ir
