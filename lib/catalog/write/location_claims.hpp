#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalog/write/workspace.hpp"

namespace idemcat::catalog {

/// Keeps one live table out of another's files, since cleaning up either would delete the other's.
/// A view counts as a table here.
/// A UUID that idemcat made up, and its folder in the warehouse, are new, so most writes claim
/// nothing and pay nothing.
class LocationClaims {
 public:
  explicit LocationClaims(Workspace& workspace) : workspace_(workspace) {}

  /// Notes what a table has chosen, before it is sealed. Needed only for one that is sealed before
  /// examine().
  void add(Node& table);
  /// Once the rules have run, and before any file is written: throws `invalid` if a live table has
  /// what another has chosen. One that was registered or restored had no choice, and gets a
  /// warning.
  void examine();
  /// Looks again once the attempt's rows are queued. Writers with claims take turns from here on,
  /// so of two that race, the second sees the first.
  void confirm();
  /// The table that it threw over; null if it has not.
  [[nodiscard]] const Node* refused() const { return refused_; }

 private:
  struct Claim {
    Node* table = nullptr;
    /// For the message.
    std::string what;
    /// It overlaps a table that the index has under one of these, or below `inside`.
    std::vector<std::string> holders;
    std::string inside{};
    bool isChosen = true;

    [[nodiscard]] bool overlaps(const store::LocationRow& row) const;
  };

  void addIdentity(Node& table, const std::vector<std::string>& locations, bool isChosen);
  void addPaths(Node& table);
  void verify(bool written);
  void verify(std::span<const Claim> claims, bool written);
  void object(const Claim& claim, EntityId holder);

  Workspace& workspace_;
  std::vector<Claim> claims_;
  const Node* refused_ = nullptr;
};

}  // namespace idemcat::catalog
