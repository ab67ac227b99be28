#pragma once

// What became of a write, as text and as JSON.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "idemcat/reports.hpp"
#include "idemcat/request.hpp"
#include "output/console.hpp"

namespace idemcat::app {

void printNotes(Console& console, const Notes& notes);

/// The warnings and the result of one request, which has been committed unless `dryRun`.
void reportWrite(Console& console, const Request& request, const WriteResult& result, bool dryRun);
/// The same for a list of steps, with a result each.
void reportSteps(Console& console, std::span<const Step> steps,
                 std::span<const WriteResult> results, bool dryRun);
/// The same where the library worked the steps out, as for a sync or an undo.
void reportDerivedSteps(Console& console, std::span<const WriteResult> results, bool dryRun);

/// A WriteOptions::onProgress that keeps a status line while a long list of steps runs.
/// `steps` is their number, if that is known.
std::function<void(std::size_t)> progressReporter(Console& console,
                                                  std::optional<std::size_t> steps);

}  // namespace idemcat::app
