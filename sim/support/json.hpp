// Reading JSON that may be anything.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"

// nlohmann-json has this only from version 3.11, and Ubuntu 22.04 has 3.10. A missing key keeps its default.
#ifndef NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
#define WARPSIM_JSON_FROM_OR_DEFAULT(member) \
  nlohmann_json_t.member = nlohmann_json_j.value(#member, defaults.member);
#define NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Type, ...)                       \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))             \
  }                                                                                      \
  inline void from_json(const nlohmann::json& nlohmann_json_j, Type& nlohmann_json_t) {  \
    const Type defaults{};                                                               \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPSIM_JSON_FROM_OR_DEFAULT, __VA_ARGS__)) \
  }
#endif

namespace warpsim {

/// Copying and printing JSON recurse. The parser's own hook for this takes quadratic time in long lists.
inline void check_nesting(std::string_view json) {
  constexpr int kMaxDepth = 32;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '\\') {
      ++i;
    } else if (json[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += (json[i] == '[' || json[i] == '{') - (json[i] == ']' || json[i] == '}');
      if (depth > kMaxDepth) throw InputError("it is nested more than {} deep", kMaxDepth);
    }
  }
}

/// Returns what `read` makes of the parsed `text`. A syntax error, a missing key or a wrong type is an
/// InputError.
template <class Json = nlohmann::json, class Read>
auto parse_json(std::string_view text, Read read) {
  check_nesting(text);
  try {
    return read(Json::parse(text));
  } catch (const typename Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError("{}", message.substr(message.find("] ") + 2));
  }
}

/// Likewise for a file of at most `limit` bytes, which every InputError then names.
template <class Json = nlohmann::json, class Read>
auto read_json(const std::filesystem::path& path, std::uintmax_t limit, Read read) {
  const std::string text = read_file(path, limit);
  try {
    return parse_json<Json>(text, read);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace warpsim
