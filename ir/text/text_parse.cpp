// Parses IR text, one line at a time. Names that are used before their definition are patched afterwards.
#include <algorithm>
#include <bit>
#include <charconv>
#include <map>

#include "ir/base/error.h"
#include "ir/build/evaluate.h"
#include "ir/text/text.h"
#include "ir/text/text_syntax.h"

namespace dovetail::ir {
namespace {

using std::string_view;
using syntax::Field;
using syntax::FieldKind;

template <class Number, class... Base>
std::optional<Number> read_number(string_view digits, Base... base) {
  Number number{};
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base...);
  return problem == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

// Commas are spaces, `=` and a quoted name are tokens of their own, and `;` starts a comment.
class Tokens {
 public:
  explicit Tokens(string_view line = {}) : rest_(line) { take(); }

  string_view peek() const { return next_; }
  bool accept(string_view token) { return next_ == token && !take().empty(); }

  string_view take() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" ,\t\r"), rest_.size()));
    size_t length = rest_.find_first_of(" ,\t\r=;");
    if (rest_.starts_with('=')) length = 1;
    if (rest_.starts_with('"')) length = std::min(rest_.find('"', 1), rest_.size()) + 1;
    const string_view token = rest_.substr(0, length);
    rest_.remove_prefix(token.size());
    return std::exchange(next_, token);
  }

 private:
  string_view rest_;
  string_view next_;
};

class Parser {
 public:
  explicit Parser(Arena& arena)
      : shader_(arena, Stage::Compute),
        names_(arena),
        later_values_(arena),
        later_functions_(arena),
        regions_(arena),
        exits_(arena),
        operands_(arena) {}

  Shader parse(string_view text) && {
    bool has_stage = false;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find('\n', start), text.size());
      tokens_ = Tokens(text.substr(start, end - start));
      ++line_;
      if (tokens_.peek().empty()) continue;
      if (!std::exchange(has_stage, true)) {
        parse_stage();
      } else if (!parse_declaration()) {
        parse_instruction();
      }
    }
    if (!has_stage) reject("expected a stage");
    finish_function();
    for (const FunctionUse& use : later_functions_) {
      line_ = use.line;
      const FunctionId named(resolve("function", use.name));
      if (use.caller) {
        shader_.functions[use.caller].code[use.instruction].imm = named.index();
      } else {
        shader_.patch_function = named;
      }
    }
    return std::move(shader_);
  }

 private:
  // Names that may not be defined yet.
  struct ValueUse {
    string_view name;
    uint32_t line;
    uint32_t instruction;
    uint32_t operand;
  };
  struct FunctionUse {
    string_view name;
    uint32_t line;
    uint32_t instruction = 0;
    FunctionId caller;  // None where the name is that of the patch-constant function.
  };
  using Name = std::pair<string_view, string_view>;  // Its kind, and its text.

  [[noreturn]] void reject(const char* problem, string_view token = {}) const {
    const char* quote = token.empty() ? "" : "`";
    fail(ErrorKind::Invalid, 0, "line %u: %s%s%s%.*s%s", line_, problem, token.empty() ? "" : " ", quote,
         static_cast<int>(token.size()), token.empty() ? "" : token.data(), quote);
  }

  template <class T>
  T expect(std::optional<T> found, const char* problem, string_view token) const {
    if (!found) reject(problem, token);
    return *found;
  }

  Type read_type(string_view word) const {
    return static_cast<Type>(expect(syntax::position_of(syntax::kTypeWords, word), "unknown type", word));
  }

  // Names.

  void define(string_view kind, string_view name, uint32_t index) {
    if (!names_.emplace(Name(kind, name), index).second) reject("a second definition of", name);
  }

  std::optional<uint32_t> find(string_view kind, string_view name) const {
    const auto found = names_.find({kind, name});
    return found == names_.end() ? std::nullopt : std::optional(found->second);
  }

  void parse_label(string_view kind, uint32_t index) {
    if (!tokens_.peek().starts_with('@')) return;
    const string_view label = tokens_.take();
    if (read_number<uint32_t>(label.substr(1)).value_or(index) != index) reject("the position is not", label);
    define(kind, label, index);
  }

  uint32_t resolve(string_view kind, string_view label) const {
    if (!label.starts_with('@')) reject("expected @ and a name or number before", label);
    const std::optional<uint32_t> number = read_number<uint32_t>(label.substr(1));
    return number ? *number : expect(find(kind, label), "no declaration of", label);
  }

  // Declarations.

  void parse_stage() {
    const string_view word = tokens_.take();
    const auto stage = std::ranges::find_if(kStagesInOrder, [&](Stage each) { return word == name_of(each); });
    if (stage == kStagesInOrder.end()) reject("expected a stage, and found", word);
    shader_.stage = *stage;
    while (!tokens_.peek().empty()) {
      if (accept_key("patch_function")) {
        later_functions_.push_back({tokens_.take(), line_});
      } else {
        parse_field(syntax::fields_of(shader_.modes), &shader_.modes);
      }
    }
  }

  bool parse_declaration() {
    if (tokens_.accept("function")) {
      parse_function_header();
      return true;
    }
    bool found = false;
    syntax::for_each_table(shader_, [&](const char* keyword, auto& table) {
      if (!tokens_.accept(keyword)) return;
      found = true;
      parse_label(keyword, size32(table));
      parse_record(table.emplace_back());
    });
    return found;
  }

  template <class Record>
  void parse_record(Record& record) {
    while (!tokens_.peek().empty()) {
      if constexpr (std::is_same_v<Record, Array>) {
        if (accept_key("data")) return parse_data(record);
      }
      parse_field(syntax::fields_of(record), &record);
    }
  }

  bool accept_key(string_view key) {
    if (!tokens_.accept(key)) return false;
    if (!tokens_.accept("=")) reject("expected = after", key);
    return true;
  }

  void parse_field(std::span<const Field> fields, void* record) {
    const string_view key = tokens_.take();
    const auto field = std::find_if(fields.begin(), fields.end(), [&](const Field& each) { return each.key == key; });
    if (field == fields.end()) reject("unknown field", key);
    if (!tokens_.accept("=")) {
      if (field->kind != FieldKind::Flag) reject("expected = after", key);
      return field->set(record, 1);
    }
    field->set(record, read_field(*field, tokens_.take()));
    for (uint32_t i = 1; i < field->count && read_number<uint32_t>(tokens_.peek()); ++i) {
      field->set(record, read_field(*field, tokens_.take()), i);
    }
  }

  uint32_t read_field(const Field& field, string_view token) {
    if (field.kind == FieldKind::Name) return static_cast<uint32_t>(read_name(token));
    const syntax::Words words = field.kind == FieldKind::Flag ? "false true" : field.words;
    if (!words.empty()) return expect(syntax::position_of(words, token), "the field cannot be", token);
    const uint32_t number = expect(read_number<uint32_t>(token), "expected a number, and found", token);
    if (std::cmp_greater(std::bit_width(number), 8U * field.bytes)) reject("the field is too small for", token);
    return number;
  }

  NameId read_name(string_view token) {
    if (token.size() < 2 || token.front() != '"' || token.back() != '"') reject("expected quotes around", token);
    String name(shader_.arena());
    for (size_t i = 1; i + 1 < token.size(); ++i) {
      if (token[i] != '\\') {
        name += token[i];
        continue;
      }
      name += static_cast<char>(expect(read_number<uint8_t>(token.substr(i + 1, 2), 16), "a bad escape in", token));
      i += 2;
    }
    return shader_.add_name(name);
  }

  void parse_data(Array& array) {
    array.storage = ArrayStorage::Constant;
    array.first_constant = size32(shader_.array_data);
    while (!tokens_.peek().empty()) {
      shader_.array_data.push_back(read_constant(tokens_.take()));
      array.type = shader_.array_data.back().type();
    }
    array.length = size32(shader_.array_data) - array.first_constant;
  }

  Value read_constant(string_view token) {
    if (token == "true" || token == "false") return shader_.constants.intern(Type::Bool, token == "true" ? 1 : 0);
    const string_view digits = token.substr(0, token.find(':'));
    const bool is_hex = digits.starts_with("0x");
    const bool has_point = !is_hex && digits.find_first_of(".e") != string_view::npos;
    const Type type = digits != token ? read_type(token.substr(digits.size() + 1)) : has_point ? Type::F32 : Type::I32;
    std::optional<uint64_t> bits;
    if (is_hex && is_scalar(type)) {
      bits = read_number<uint64_t>(digits.substr(2), 16);
    } else if (is_integer(type)) {
      bits = read_number<int64_t>(digits);
    } else if (const std::optional<double> real = read_number<double>(digits); real && is_float(type)) {
      // Going through a double would round twice.
      bits = from_double(type, type == Type::F32 ? read_number<float>(digits).value_or(*real) : *real);
    }
    return shader_.constants.intern(type, expect(bits, "expected a value, and found", token));
  }

  // Code.

  Function& function() { return shader_.functions.back(); }

  void parse_function_header() {
    finish_function();
    parse_label("function", size32(shader_.functions));
    shader_.functions.emplace_back(shader_.arena());
    if (accept_key("parameters")) {
      while (!tokens_.peek().empty() && tokens_.peek() != "result") {
        function().parameters.push_back(read_type(tokens_.take()));
      }
    }
    if (accept_key("result")) function().result = read_type(tokens_.take());
    if (!tokens_.peek().empty()) reject("unknown field", tokens_.peek());
  }

  void finish_function() {
    if (!regions_.empty()) {
      line_ = function()[regions_.back()].word;
      reject("this region has no end");
    }
    for (const ValueUse& use : later_values_) {
      const uint32_t line = std::exchange(line_, use.line);
      Inst& inst = function().code[use.instruction];
      Value* operands = inst.count == Inst::kPooled ? &function().pool[inst.operands[0].raw()] : inst.operands.data();
      operands[use.operand] = function().value(expect(find("%", use.name), "no definition of", use.name));
      line_ = line;
    }
    later_values_.clear();
    exits_.clear();
    names_.erase(names_.lower_bound({"%", ""}), names_.lower_bound({"&", ""}));
  }

  void parse_instruction() {
    if (shader_.functions.empty()) shader_.functions.emplace_back(shader_.arena());
    const string_view result = tokens_.peek().starts_with('%') ? tokens_.take() : string_view();
    if (!result.empty() && !tokens_.accept("=")) reject("expected = after", result);
    const string_view word = tokens_.take();
    const string_view name = word.substr(0, word.find('.'));
    const auto* const first_row = op_table::kRows.data();
    const auto* row = std::find_if(first_row, first_row + kOpCount, [&](const OpInfo& op) { return op.name == name; });
    if (row == first_row + kOpCount) reject("unknown op", name);

    Inst inst{.op = static_cast<Op>(row - first_row), .word = line_};
    parse_immediate(inst);
    parse_operands(inst);
    inst.type = name != word ? read_type(word.substr(name.size() + 1))
                             : expect(syntax::implied_overload(shader_, function(), inst, operands_),
                                      "a type such as .f32 must follow", name);
    link_structure(inst);
    if (!result.empty()) define("%", result, function().size());
    append(inst);
  }

  void parse_immediate(Inst& inst) {
    const Immediate kind = info(inst.op).immediate;
    if (kind == Immediate::Function) {
      later_functions_.push_back({tokens_.take(), line_, function().size(), FunctionId(size32(shader_.functions) - 1)});
    } else if (const string_view keyword = syntax::keyword_of(kind); !keyword.empty()) {
      inst.imm = resolve(keyword, tokens_.take());
    }
  }

  void parse_operands(Inst& inst) {
    operands_.clear();
    for (string_view token = tokens_.take(); !token.empty(); token = tokens_.take()) {
      if (token.starts_with('!')) {
        inst.flags |= 1U << expect(syntax::position_of(syntax::kFlagWords, token.substr(1)), "unknown flag", token);
      } else if (token.starts_with('%')) {
        const std::optional<uint32_t> index = find("%", token);
        if (!index) later_values_.push_back({token, line_, function().size(), size32(operands_)});
        operands_.push_back(index ? function().value(*index) : Value());
      } else {
        operands_.push_back(token == "_" ? Value() : read_constant(token));
      }
    }
    const string_view codes = info(inst.op).operands();
    if (!codes.ends_with('*') && operands_.size() < codes.size()) operands_.resize(codes.size());
  }

  // Works out the `imm` of the ops that make up control flow.
  void link_structure(Inst& inst) {
    const uint32_t position = function().size();
    exits_.resize(position + 1);
    if (is_opener(inst.op)) regions_.push_back(position);
    if (inst.op == Op::End) {
      if (regions_.empty()) reject("there is no region to end");
      last_region_ = inst.imm = regions_.back();
      function().code[inst.imm].imm = position;
      regions_.pop_back();
    }
    if (inst.op == Op::Phi) inst.imm = last_region_;
    if (inst.op == Op::Exit && operands_[0].is_instruction()) inst.imm = exits_[operands_[0].index()]++;
    if (inst.op == Op::Switch) {
      for (const Value operand : operands_) {
        if (operand.type() == Type::Region) exits_[operand.index()] = 1;
      }
    }
  }

  void append(Inst inst) {
    if (operands_.size() <= Inst::kInlineOperands) {
      inst.count = static_cast<uint8_t>(operands_.size());
      std::copy(operands_.begin(), operands_.end(), inst.operands.begin());
    } else {
      inst.count = Inst::kPooled;
      inst.operands = {Value::from_raw(size32(function().pool)), Value::from_raw(size32(operands_))};
      function().pool.append(operands_.begin(), operands_.end());
    }
    function().code.push_back(inst);
  }

  Shader shader_;
  Tokens tokens_;
  uint32_t line_ = 0;
  std::map<Name, uint32_t, std::less<>, ArenaAllocator<std::pair<const Name, uint32_t>>> names_;
  Vec<ValueUse> later_values_;
  Vec<FunctionUse> later_functions_;
  Vec<uint32_t> regions_;
  Vec<uint32_t> exits_;  // So far, for each block.
  Vec<Value> operands_;
  uint32_t last_region_ = 0;
};

}  // namespace

Shader parse_shader(Arena& arena, std::string_view text) { return Parser(arena).parse(text); }

}  // namespace dovetail::ir
