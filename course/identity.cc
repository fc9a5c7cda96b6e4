#include "course/identity.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <array>
#include <cctype>

#include "course/encoding.h"

namespace course {
namespace {

// The ID fields, in descending order of preference for display.
constexpr std::array kIdFields{&Identity::canvas_id,  &Identity::moodle_id, &Identity::other_lms_id,
                               &Identity::student_id, &Identity::email,     &Identity::login};

// Returns the UTF-8 `character` in lowercase ASCII without its accent, or unchanged if it has no such form. Returns a
// space for a word separator, and an empty string for other punctuation and for a combining accent.
std::string fold_character(const std::string& character) {
  if (character >= "\u0300" && character <= "\u036f") return "";
  std::string ascii = convert_encoding(character, "UTF-8", "ASCII//TRANSLIT").value_or("?");
  if (ascii == "?") return character;
  if (ascii.find_first_of(" \t,._-") == 0 && ascii.size() == 1) return " ";
  std::erase_if(ascii, [](unsigned char byte) { return std::isalnum(byte) == 0; });
  return boost::to_lower_copy(ascii);
}

std::vector<std::string> split_name(std::string name) {
  if (const std::size_t comma = name.find(','); comma != std::string::npos) {
    name = name.substr(comma + 1) + ' ' + name.substr(0, comma);
  }
  const auto is_continuation_byte = [](char byte) { return (byte & 0xc0) == 0x80; };
  std::string folded_name;
  for (auto begin = name.begin(); begin != name.end();) {
    const auto end = std::find_if_not(begin + 1, name.end(), is_continuation_byte);
    folded_name += fold_character({begin, end});
    begin = end;
  }
  std::vector<std::string> words;
  boost::split(words, folded_name, boost::is_any_of(" "));
  std::erase(words, "");
  return words;
}

}  // namespace

std::string Identity::get_display_id() const {
  for (const auto field : kIdFields) {
    if (!(this->*field).empty()) return this->*field;
  }
  return "";
}

void Identity::merge(const Identity& other) {
  if (name.empty()) name = other.name;
  for (const auto field : kIdFields) {
    if ((this->*field).empty()) this->*field = other.*field;
  }
}

IdentityKey::IdentityKey(const Identity& identity) : lowercase_(identity) {
  constexpr std::size_t kMaxNameBytes = 255;
  boost::to_lower(lowercase_.name);
  for (const auto field : kIdFields) boost::to_lower(lowercase_.*field);
  if (lowercase_.email.empty() && lowercase_.name.contains('@')) std::swap(lowercase_.email, lowercase_.name);
  const std::string& address = lowercase_.email.empty() ? lowercase_.login : lowercase_.email;
  email_user_ = address.substr(0, address.find('@'));

  words_ = split_name(lowercase_.name.substr(0, kMaxNameBytes));
  joined_name_ = boost::join(words_, "");
  std::size_t offset = 0;
  for (const std::string& word : words_) {
    rotated_names_.push_back(joined_name_.substr(offset) + joined_name_.substr(0, offset));
    offset += word.size();
  }
}

bool IdentityKey::has_identifier(const std::string& identifier) const {
  return !identifier.empty() &&
         (identifier == lowercase_.student_id || identifier == lowercase_.email || identifier == lowercase_.login);
}

bool IdentityKey::has_lms_id(const std::string& identifier) const {
  return !identifier.empty() && (identifier == lowercase_.canvas_id || identifier == lowercase_.moodle_id ||
                                 identifier == lowercase_.other_lms_id);
}

int IdentityKey::score_match(const IdentityKey& other) const {
  constexpr int kLmsIdScore = 32;
  constexpr int kIdentifierScore = 16;
  constexpr int kNameScore = 8;
  constexpr int kRotatedNameScore = 4;
  constexpr int kEmailUserScore = 2;
  for (const auto field : {&Identity::canvas_id, &Identity::moodle_id}) {
    if ((lowercase_.*field).empty() || (other.lowercase_.*field).empty()) continue;
    return lowercase_.*field == other.lowercase_.*field ? kLmsIdScore : 0;
  }
  const auto holds_either_way = [&](const auto& predicate) {
    return predicate(*this, other) || predicate(other, *this);
  };
  using Key = const IdentityKey&;
  int score = 0;
  if (has_identifier(other.lowercase_.student_id) || has_identifier(other.lowercase_.email) ||
      has_identifier(other.lowercase_.login) || holds_either_way([](Key left, Key right) {
        return left.has_identifier(right.lowercase_.name) || left.has_lms_id(right.lowercase_.name);
      })) {
    score += kIdentifierScore;
  }
  if (holds_either_way(
          [](Key left, Key right) { return std::ranges::contains(left.rotated_names_, right.joined_name_); })) {
    score += joined_name_ == other.joined_name_ ? kNameScore : kRotatedNameScore;
  }
  if (holds_either_way(
          [](Key left, Key right) { return !left.email_user_.empty() && left.email_user_ == right.lowercase_.name; })) {
    score += kEmailUserScore;
  }
  // An institution's ID may equal an unrelated student's ID in an LMS, so such a match needs a name that agrees.
  if (holds_either_way([](Key left, Key right) { return left.has_lms_id(right.lowercase_.student_id); }) &&
      (words_.empty() || other.words_.empty() || score > 0 || has_similar_name(other))) {
    ++score;
  }
  return score;
}

bool IdentityKey::contains_words(const IdentityKey& other) const {
  // Canvas joins the words of a name. A shorter word than this would occur in too many joined names.
  constexpr std::size_t kMinSubstringBytes = 3;
  return !other.words_.empty() && std::ranges::all_of(other.words_, [&](const std::string& word) {
    return word.size() < kMinSubstringBytes ? std::ranges::contains(words_, word) : joined_name_.contains(word);
  });
}

bool IdentityKey::has_similar_name(const IdentityKey& other) const {
  return contains_words(other) || other.contains_words(*this);
}

std::vector<std::size_t> find_best_matches(const IdentityKey& key, std::span<const IdentityKey> candidates) {
  std::vector<std::size_t> indices;
  int best_score = 1;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const int score = key.score_match(candidates[index]);
    if (score < best_score) continue;
    if (score > best_score) indices.clear();
    best_score = score;
    indices.push_back(index);
  }
  return indices;
}

}  // namespace course
