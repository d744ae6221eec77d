#include "tests/fuzz/mutator.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace warpsim::fuzz {
namespace {

// clang-format off
constexpr const char* kNumbers[] = {
    "0", "1", "2", "3", "7", "15", "16", "17", "31", "32", "33", "63", "64", "127", "128", "254", "255", "256", "1023",
    "1024", "1025", "65535", "65536", "16777216", "1000000000", "2147483647", "2147483648", "4294967295", "4294967296",
    "9223372036854775807", "18446744073709551615", "ffffffff", "-1", "-2147483648", "-9223372036854775808",
    "0.5", "1e308", "1e-320", "nan", "inf"};
constexpr const char* kTokens[] = {
    "\n", "\r", "\t", " ", ",", ";", ":", "=", "#", "\"", "'", "[", "]", "{", "}", "(", ")", ".", "-", "+", "*", "@", "!", "|",
    "\\", "\xef\xbb\xbf", "\xff", "null", "[]", "{}", "\"\"", "&a ", "*a", "---\n", "? ", "..", "x", "`(", "/*"};
constexpr std::uint64_t kIntegers[] = {
    0, 1, 0x7f, 0x80, 0xff, 0x100, 0xffff, 0x10000, 0x7fffffff, 0xffffffff, 0x100000000, 0x7fffffffffffffff, ~0ULL - 3, ~0ULL};
// clang-format on
constexpr const char* kSeparators = " \t\n,;:=.\"[]{}()";

}  // namespace

Sample Mutator::make(std::uint64_t number) {
  random_.seed(number);
  Sample sample = one_of(samples_);
  // Mostly one change, since a second seldom lets the first through.
  do {
    auto& [name, bytes] = one_of(sample);
    const Sample& other = one_of(samples_);
    const std::string donor = other.contains(name) ? other.at(name) : bytes;
    if (bytes.find('\0') == std::string::npos && below(8) != 0) {
      change_text(bytes, donor);
    } else {
      change_bytes(bytes);
    }
  } while (below(3) == 0);
  return sample;
}

Mutator::Span Mutator::run_between(const std::string& text, const char* separators) {
  const auto belongs = [&](std::size_t at) { return std::strchr(separators, text[at]) == nullptr; };
  std::size_t start = below(text.size());
  while (start < text.size() && !belongs(start)) ++start;
  std::size_t end = start;
  while (start > 0 && belongs(start - 1)) --start;
  while (end < text.size() && belongs(end)) ++end;
  return {start, end - start};
}

Mutator::Span Mutator::number_in(const std::string& text) {
  constexpr std::size_t kContext = 6;
  std::map<std::string, std::vector<Span>> by_context;
  std::string letters;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (std::isdigit(static_cast<unsigned char>(text[at])) == 0) {
      letters += text[at];
      continue;
    }
    if (text.compare(at, 2, "0x") == 0) at += 2;
    const std::size_t end = std::min(text.find_first_not_of("0123456789abcdef", at), text.size());
    by_context[letters.substr(letters.size() - std::min(letters.size(), kContext))].push_back({at, end - at});
    at = end - 1;
  }
  return by_context.empty() ? Span{0, 0} : one_of(one_of(by_context).second);
}

void Mutator::change_bytes(std::string& bytes) {
  if (bytes.empty()) return;
  const std::size_t at = below(bytes.size()), size = 1 + below(8);
  switch (below(10)) {
    case 0: bytes.resize(at); break;
    case 1: bytes.erase(at, size); break;
    case 2: bytes.insert(at, bytes.substr(below(bytes.size()), size)); break;
    case 3: bytes.insert(at, size, '\xff'); break;  // makes a varint huge
    case 4: bytes[at] = static_cast<char>(below(256)); break;
    case 5:
    case 6: bytes[at] = static_cast<char>(bytes[at] ^ 1 << below(8)); break;
    default: {
      const std::size_t width = std::size_t{1} << below(4), start = at / width * width;
      std::memcpy(&bytes[start], &one_of(kIntegers), std::min(width, bytes.size() - start));
    }
  }
}

void Mutator::change_text(std::string& text, const std::string& donor) {
  const auto replace = [&](Span span, const std::string& by) { text.replace(span.start, span.size, by); };
  const auto borrow = [&](const char* separators) {
    const Span span = run_between(donor, separators);
    return donor.substr(span.start, span.size);
  };
  const Span word = run_between(text, kSeparators), line = run_between(text, "\n");
  switch (below(16)) {
    case 0: replace(word, ""); break;
    case 1: replace({word.start + word.size * below(2), 0}, one_of(kTokens)); break;
    case 2: replace(word, one_of(kTokens)); break;
    case 3:
    case 4:
    case 5: replace(word, borrow(kSeparators)); break;
    case 6: replace(line, ""); break;
    case 7: replace({line.start, 0}, borrow("\n") + '\n'); break;
    default: {
      const Span number = number_in(text);
      replace(number, one_of(kNumbers));
    }
  }
}

}  // namespace warpsim::fuzz
