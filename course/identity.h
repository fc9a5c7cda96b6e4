// Decides whether two records, such as an entry of an export and a row of a roster, denote the same student.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace course {

// What one source states about a student. A field that it does not state is empty.
struct Identity {
  std::string name;        // In a plain list, this may also be any ID or an email address.
  std::string student_id;  // The institution's ID.
  std::string email;
  std::string login;
  std::string canvas_id;     // Canvas's user ID.
  std::string moodle_id;     // Moodle's participant number, which is specific to one assignment.
  std::string other_lms_id;  // Brightspace's user ID, or Canvas's anonymous ID.

  // Returns the ID to show in a gradebook, or an empty string if there is none.
  [[nodiscard]] std::string get_display_id() const;

  // Copies each field of `other` that is empty in this object.
  void merge(const Identity& other);

  auto operator<=>(const Identity&) const = default;
};

// An identity, normalized for comparison. Names are compared regardless of letter case, accents and punctuation.
class IdentityKey {
 public:
  explicit IdentityKey(const Identity& identity);

  // Returns 0 if `other` does not match. A match of IDs scores more than a match of names.
  [[nodiscard]] int score_match(const IdentityKey& other) const;

  // Returns true if one name contains every word of the other, as "Ada King Lovelace" does for "ada".
  [[nodiscard]] bool has_similar_name(const IdentityKey& other) const;

 private:
  [[nodiscard]] bool has_identifier(const std::string& identifier) const;
  [[nodiscard]] bool has_lms_id(const std::string& identifier) const;
  [[nodiscard]] bool contains_words(const IdentityKey& other) const;

  Identity lowercase_;
  std::string email_user_;          // The part of the email address before the @.
  std::vector<std::string> words_;  // The words of the name, with the given name first.
  std::string joined_name_;
  std::vector<std::string> rotated_names_;  // `words_` joined, starting at each word.
};

// Returns the indices of the `candidates` that have the highest nonzero score for `key`.
std::vector<std::size_t> find_best_matches(const IdentityKey& key, std::span<const IdentityKey> candidates);

}  // namespace course
