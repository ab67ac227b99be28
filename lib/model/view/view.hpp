#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/view/view_metadata.hpp"

namespace idemcat::model {

/// An Iceberg view's metadata, but for its properties, which are its entity's. It does no I/O.
/// Like a Table, it serves one attempt of a write, and is fit only to be destroyed once it throws.
class View {
 public:
  /// Throws `invalid`.
  static View create(const ViewLayout& layout, const Uuid& uuid, Timestamp now);
  /// Reads a metadata document, and puts its properties in `properties`. Throws `invalid`.
  static View adopt(const Register& request, Properties& properties);
  /// Throws `damaged`.
  static View load(const StoredTable& stored);
  /// What the definition alone says. Throws `damaged`.
  static ViewInfo summarize(std::string_view definition);

  /// Checks the requirements (`versionConflict`), then applies the updates (`invalid`).
  /// The differences include those of the properties.
  std::vector<Difference> commit(const Commit& commit, Properties& properties, Timestamp now);

  /// Ends the changes, and expires the versions that `properties` leave no room for.
  /// `metadataLocation` is the file that will hold metadata(), or empty without a warehouse.
  /// A view with no location gets `defaultLocation`.
  void seal(const Properties& properties, Timestamp now, const std::string& defaultLocation,
            const std::string& metadataLocation);

  /// Chooses another `metadataLocation` after seal().
  void moveTo(std::string metadataLocation) {
    view_.metadataLocation = std::move(metadataLocation);
  }

  /// The number in the next metadata file's name.
  [[nodiscard]] int nextMetadataNumber() const;
  [[nodiscard]] Uuid uuid() const { return view_.uuid; }
  [[nodiscard]] const ViewMetadata& contents() const { return view_; }
  /// Without `metadata`.
  [[nodiscard]] ViewInfo info() const { return view_.info(); }
  /// The Iceberg metadata document.
  [[nodiscard]] std::string metadata(const Properties& properties) const;
  [[nodiscard]] StoredTable store() const { return view_.toStored(); }

 private:
  explicit View(ViewMetadata view) : view_(std::move(view)) {}

  ViewMetadata view_;
  /// The versions that this write adds, which it does not also expire.
  std::set<int> added_;
};

}  // namespace idemcat::model
