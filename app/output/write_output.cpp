#include "output/write_output.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "output/entity_output.hpp"

namespace idemcat::app {
namespace {

struct Verb {
  std::string_view plain;
  std::string_view past;
};

Verb verbOf(const Operation& operation) {
  return std::visit(Overloaded{[](const Create&) {
                                 return Verb{"create", "created"};
                               },
                               [](const Alter&) {
                                 return Verb{"alter", "altered"};
                               },
                               [](const Rename&) {
                                 return Verb{"rename", "renamed"};
                               },
                               [](const Drop&) {
                                 return Verb{"drop", "dropped"};
                               },
                               [](const Undrop&) {
                                 return Verb{"restore", "restored"};
                               },
                               [](const Register&) {
                                 return Verb{"register", "registered"};
                               },
                               [](const Rollback&) {
                                 return Verb{"roll back", "rolled back"};
                               },
                               [](const Commit&) {
                                 return Verb{"alter", "altered"};
                               }},
                    operation);
}

/// By the names that the request uses, which the entity may since have lost.
std::string objectOf(const Request& request, const WriteResult& result) {
  const auto* rename = std::get_if<Rename>(&request.operation);
  std::string object = request.name().toString();
  if (result.entity && request.name().isMetalake()) {
    object = rename != nullptr ? "the metalake" : titleOf(*result.entity);
  } else if (result.entity) {
    object = fmt::format("{} {}", toString(result.entity->kind), object);
  } else if (const auto* create = std::get_if<Create>(&request.operation);
             create != nullptr && result.outcome == Outcome::applied) {
    object = fmt::format("{} {}", toString(create->kind), object);
  }
  if (const auto* undrop = std::get_if<Undrop>(&request.operation);
      undrop != nullptr && undrop->newName) {
    return fmt::format("{} as {}", request.name().isMetalake() ? "the metalake" : object,
                       undrop->newName->toString());
  }
  return rename != nullptr ? fmt::format("{} to {}", object, rename->newName.toString()) : object;
}

std::string headlineOf(const Request& request, const WriteResult& result, bool dryRun) {
  const Verb verb = verbOf(request.operation);
  const std::string object = objectOf(request, result);
  const std::string version =
      result.version ? fmt::format(" (version {})", toInt(*result.version)) : "";
  if (result.outcome == Outcome::unchanged) {
    return fmt::format("unchanged: {} {}{}", object,
                       result.entity ? "already exists" : "does not exist", version);
  }
  if (result.outcome == Outcome::baselined) {
    return fmt::format("{} as done: {} {}", dryRun ? "would record" : "recorded", verb.plain,
                       object);
  }
  if (result.outcome == Outcome::replayed) {
    return fmt::format("{}: {} {}{}", dryRun ? "would replay" : "replayed",
                       result.version ? fmt::format("already {}", verb.past)
                                      : fmt::format("this key was already used to {}", verb.plain),
                       object, version);
  }
  return fmt::format("{}{} {}{}", dryRun ? "would " : "", dryRun ? verb.plain : verb.past, object,
                     version);
}

JsonObject resultJson(const WriteResult& result, bool dryRun) {
  JsonObject json;
  json.set("outcome", toString(result.outcome))
      .set("dry_run", dryRun)
      .set("version", result.version ? JsonValue(toInt(*result.version)) : JsonValue())
      .set("key", result.key)
      .set("request", JsonValue::spliced(result.request))
      .set("entity", result.entity ? JsonValue(entityJson(*result.entity)) : JsonValue())
      .set("changes", differencesJson(result.differences))
      .set("side_effects", differencesJson(result.sideEffects))
      .set("warnings", JsonValue::strings(result.warnings));
  addWriteFields(json, result.write, result.reason, result.step);
  return json;
}

/// A line on what became of `request`, after `prefix`, then what it changed.
void printResult(Console& console, const Request& request, const WriteResult& result, bool dryRun,
                 std::string_view prefix = {}) {
  console.say(fmt::format("{}{}", prefix, headlineOf(request, result, dryRun)));
  if (result.outcome != Outcome::applied) {
    return;
  }
  // The columns of a new table are worth repeating only as a preview.
  const bool edits = std::holds_alternative<Alter>(request.operation) ||
                     std::holds_alternative<Rollback>(request.operation) ||
                     std::holds_alternative<Commit>(request.operation);
  printDifferences(console, result.sideEffects);
  if (!edits && !dryRun) {
    return;
  }
  // The headline has said that the entity came, went or moved.
  std::vector<Difference> details = result.differences;
  std::erase_if(details, [](const Difference& difference) {
    return difference.subject == "name" || kindFromString(difference.subject);
  });
  printDifferences(console, details);
  if (edits && details.empty()) {
    console.say("  it was already so; only the version changes", Style::faint);
  }
}

void printPlanResults(Console& console, std::span<const Step> steps,
                      std::span<const WriteResult> results, bool dryRun) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    printResult(console, steps[i].request, results[i], dryRun, steps[i].origin + ": ");
  }
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(results, outcome, &WriteResult::outcome);
  };
  const auto baselined = count(Outcome::baselined);
  console.say(
      fmt::format("{}{}: {} applied, {} replayed, {} unchanged{}", dryRun ? "dry run of " : "",
                  counted(steps.size(), "step"), count(Outcome::applied), count(Outcome::replayed),
                  count(Outcome::unchanged),
                  baselined > 0 ? fmt::format(", {} baselined", baselined) : ""),
      Style::bold);
}

}  // namespace

void printNotes(Console& console, const Notes& notes) {
  for (const std::string& note : notes) {
    console.note(note);
  }
}

void reportWrite(Console& console, const Request& request, const WriteResult& result, bool dryRun) {
  if (!dryRun) {
    console.markCommitted();
  }
  for (const std::string& warning : result.warnings) {
    console.warn(warning);
  }
  if (console.json()) {
    console.line(resultJson(result, dryRun).text());
  } else {
    printResult(console, request, result, dryRun);
  }
}

void reportSteps(Console& console, std::span<const Step> steps,
                 std::span<const WriteResult> results, bool dryRun) {
  if (!dryRun) {
    console.markCommitted();
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const std::string& warning : results[i].warnings) {
      console.warn(fmt::format("{}: {}", steps[i].origin, warning));
    }
  }
  if (!console.json()) {
    printPlanResults(console, steps, results, dryRun);
    return;
  }
  JsonStream array(console);
  for (const WriteResult& result : results) {
    array.add(resultJson(result, dryRun));
  }
  array.finish();
}

void reportDerivedSteps(Console& console, std::span<const WriteResult> results, bool dryRun) {
  std::vector<Step> steps;
  steps.reserve(results.size());
  for (const WriteResult& result : results) {
    steps.push_back({.request = Request::fromJson(result.request),
                     .origin = fmt::format("step {}", steps.size() + 1)});
  }
  reportSteps(console, steps, results, dryRun);
}

std::function<void(std::size_t)> progressReporter(Console& console,
                                                  std::optional<std::size_t> steps) {
  constexpr std::size_t kStepsPerReport = 1000;
  return [&console, steps](std::size_t done) {
    if (done % kStepsPerReport == 0 || (done == steps && done > kStepsPerReport)) {
      console.showProgress(!steps          ? fmt::format("step {}", done)
                           : done < *steps ? fmt::format("step {} of {}", done, *steps)
                                           : "finishing");
    }
  };
}

}  // namespace idemcat::app
