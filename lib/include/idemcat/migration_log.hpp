#pragma once

// A source as a log of migrations: steps with ids, each of which runs once in a metalake.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/source.hpp"

namespace idemcat {

struct MigrationLog {
  /// A statement of a SQL file, or a step of a plan that has an id.
  struct Entry {
    enum class Form {
      planStep,
      /// It stands for any number of steps; for none if it is skipped.
      statement,
      /// A statement that changes rows. It has no steps, and only a baseline can record it.
      rowChange,
    };

    std::string id;
    /// Put before a message about it.
    std::string origin;
    Form form = Form::planStep;
    /// Its part of `steps`.
    std::size_t firstStep = 0;
    std::size_t stepCount = 0;
  };

  /// What each id starts with: the log's name and a slash, or nothing.
  std::string prefix{};
  /// In order. Those that no entry covers have no id.
  std::vector<Step> steps{};
  std::vector<Entry> entries{};
  std::vector<std::string> warnings{};
  /// For each step, the columns that pack() has taken out of it. Empty until then.
  std::vector<std::string> packedColumns{};

  /// Statement N of a file gets the id `FILE#N`, and a `name` goes before every id. SQL that is
  /// from no file gets no ids. `metalake` must be the Catalog's. Throws `invalid`.
  static MigrationLog from(Source source, std::string_view metalake, std::string_view name = {});

  /// Keeps the columns of new tables as text, in a tenth of the memory. The log means the same, but
  /// its `steps` are no longer whole without it.
  void pack();
};

struct MigrateOptions {
  /// Refuses what requireInOrder() does.
  bool strict = false;
  /// The id of a step, or the name of a SQL file, with or without the log's prefix. The steps up to
  /// and including it are recorded as done, and not carried out.
  std::string baseline{};
};

enum class StepState {
  applied,
  pending,
  edited,      ///< It has run, and now means something else.
  outOfOrder,  ///< It is pending, and comes before one that has run.
  missing,     ///< It has run, and is no longer in the log.
};

/// The stable spelling that JSON output uses, such as "out_of_order".
std::string_view toString(StepState state);

struct StepStatus {
  std::string id;
  StepState state = StepState::pending;
};

/// Throws `invalid`, naming them, if any of the steps is out of order or missing.
void requireInOrder(std::span<const StepStatus> statuses);

}  // namespace idemcat
