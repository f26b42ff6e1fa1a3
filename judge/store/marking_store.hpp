#pragma once

#include <map>

#include "model/remark.hpp"
#include "store/database.hpp"

namespace judge::store {

/// The part of a Store that people write as they mark. Lists come oldest first, and authors are named as in
/// Store::staff().
class MarkingStore {
 public:
  explicit MarkingStore(Database& database) : database_(database) {}

  // Without those that were removed.
  std::vector<Remark> remarksAt(const std::string& assignment) const;
  std::vector<Remark> remarksOf(std::int64_t owner) const;
  /// Sets its id.
  void add(Remark& remark);
  /// It stays in the file, with who removed it.
  void remove(std::int64_t remark, const std::string& author, std::int64_t time);
  /// By assignment, the items that have a remark.
  std::multimap<std::string, std::string> markedItems() const;

  std::vector<RubricEdit> rubricEditsAt(const std::string& assignment) const;
  void add(const RubricEdit& edit);

  Release releaseOf(const std::string& assignment) const;
  void add(const std::string& assignment, const Release& release);

  std::vector<ReviewRequest> requestsAt(const std::string& assignment) const;
  /// Gives an id to one that has none.
  void save(ReviewRequest& request);

  /// By person, the id of the marker of an item.
  std::map<std::int64_t, std::int64_t> allotmentsAt(const std::string& assignment,
                                                    const std::string& item) const;
  void setAllotments(const std::string& assignment, const std::string& item,
                     const std::map<std::int64_t, std::int64_t>& markers);

  /// Empty if it was never set.
  std::string setting(const std::string& assignment, const std::string& name) const;
  void setSetting(const std::string& assignment, const std::string& name, const std::string& value);
  std::vector<std::string> assignmentsWith(const std::string& name, const std::string& value) const;

 private:
  template <class Value>
  std::vector<Remark> remarksWhere(const std::string& condition, const Value& value) const;

  Database& database_;
};

}  // namespace judge::store
